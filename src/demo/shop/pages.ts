import { html } from "hono/html";
import { type Product, STATUSES } from "./products.ts";

type Html = ReturnType<typeof html>;

const LOW_STOCK = 5;

const brand = html`<div class="brand">
  <svg viewBox="0 0 24 24" aria-hidden="true"><path d="M1 20 9 5l4.5 8L16 9l7 11z" fill="currentColor" /></svg>
  Sample Outfitters
</div>`;

function page(title: string, head: Html, body: Html): Html {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · Sample Outfitters</title>
        <link rel="icon" href="data:," />
        <link rel="stylesheet" href="/assets/shop.css" />
        ${head}
      </head>
      <body>${body}</body>
    </html>`;
}

export function loginPage(problem?: string): Html {
  return page(
    "Sign in",
    html``,
    html`<form class="login card" method="post" action="/login">
      ${brand} ${problem && html`<p role="alert">${problem}</p>`}
      <label>Email <input id="email" name="email" type="email" autocomplete="username" required /></label>
      <label>Password <input id="password" name="password" type="password" required /></label>
      <button id="sign-in" class="primary">Sign in</button>
    </form>`,
  );
}

function figures(products: Product[]): Html {
  const tiles = {
    Products: products.length,
    "Units in stock": products.reduce((sum, { stock }) => sum + stock, 0),
    "Low on stock": products.filter(({ stock }) => stock <= LOW_STOCK).length,
    "With a sale": products.filter(({ sale }) => sale.startsAt).length,
  };
  return html`<dl>
    ${Object.entries(tiles).map(
      ([name, value]) => html`<div class="card"><dt>${name}</dt><dd>${value.toLocaleString("en")}</dd></div>`,
    )}
  </dl>`;
}

const editor = html`<dialog class="card" aria-label="Edit product">
  <form id="editor">
    <h2>Edit product</h2>
    <label class="wide">Title <input name="title" required /></label>
    <label>Price <input name="price" type="number" step="0.01" required /></label>
    <label>Stock <input name="stock" type="number" required /></label>
    <label>Status <select name="status">${STATUSES.map((status) => html`<option>${status}</option>`)}</select></label>
    <label>Sale starts <input name="startsAt" placeholder="YYYY-MM-DD" /></label>
    <p role="alert" class="wide"></p>
    <button type="button" id="close">Cancel</button>
    <button id="save" class="primary">Save</button>
  </form>
</dialog>`;

export function adminPage(products: Product[], csrfToken: string): Html {
  const tags = [...new Set(products.flatMap((product) => product.tags))].sort();
  return page(
    "Products",
    html`<meta name="csrf-token" content="${csrfToken}" /><script type="module" src="/assets/admin.js"></script>`,
    html`<header>${brand}<form method="post" action="/logout"><button>Sign out</button></form></header>
      <main>
        ${figures(products)}
        <section class="card">
          <form id="filter">
            <h1>Products <small>recently changed first</small></h1>
            <input name="search" type="search" placeholder="Search title or SKU" aria-label="Search" />
            <select name="tag" aria-label="Tag">
              <option value="">All tags</option>
              ${tags.map((tag) => html`<option>${tag}</option>`)}
            </select>
          </form>
          <table data-low-stock="${LOW_STOCK}">
            <thead>
              <tr>
                <th>Product</th><th>SKU</th><th>Tags</th><th>Status</th><th class="number">Price</th>
                <th class="number">Stock</th><th>Sale starts</th><th>Changed</th><th></th>
              </tr>
            </thead>
            <tbody></tbody>
          </table>
          <footer>
            <span id="range" role="status"></span>
            <button id="previous">Previous</button><button id="next">Next</button>
          </footer>
        </section>
      </main>
      ${editor}`,
  );
}
