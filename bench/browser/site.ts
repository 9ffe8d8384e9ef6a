import { html } from "../../test/support/pages.ts";

export const FIELD = "Reference";
export const BUTTON = "Apply";
export const ROWS = 200;
/** What the page shows once the text was typed and the button was clicked. */
export const OUTCOME = `document.querySelector("#outcome").textContent`;

const times = (count: number, part: (n: number) => string): string =>
  Array.from({ length: count }, (_, index) => part(index + 1)).join("\n");

const TOP = `<style>body { font: 15px/1.5 sans-serif; margin: 24px } td, th { padding: 6px 12px } nav a { margin-right: 1em }</style>
  <nav>${["Home", "Orders", "Products", "Customers", "Settings"].map((name) => `<a href="/${name}">${name}</a>`).join("")}</nav>
  <p><input id="field" aria-label="${FIELD}"> <button onclick="outcome.textContent = 'Got ' + field.value">${BUTTON}</button>
  <p id="outcome">Nothing yet</p>`;

const row = (n: number): string =>
  `<tr><td><input type="checkbox" aria-label="Select"><td>SKU-${1000 + n}<td><a href="/products/${n}">Product ${n}</a>
   <td>$${n}.99<td>${n % 17}<td>${n % 3 ? "Active" : "Draft"}<td><button>Edit</button>`;

const section = (n: number): string =>
  `<h2>Section ${n}</h2>${times(3, (part) => `<p>Clause ${n}.${part}. ${"Goods that are returned unused within thirty days are refunded in full, less the cost of their carriage. ".repeat(3)}<a href="/terms/${n}/${part}">Details</a>`)}`;

export const PAGES = {
  form: `<title>Product</title>${TOP}<h1>Edit product</h1><form>
    ${["Name", "SKU", "Price", "Stock"].map((name) => `<p><label>${name} <input name="${name}"></label>`).join("")}
    <p><label>Status <select><option>Active<option>Draft</select></label><p><label><input type="checkbox"> Taxable</label></form>`,
  table: `<title>Products</title>${TOP}<h1>Products</h1>
    <table><thead><tr><th><th>SKU<th>Name<th>Price<th>Stock<th>Status<th></thead>${times(ROWS, row)}</table>`,
  document: `<title>Terms</title>${TOP}<h1>Terms of sale</h1>${times(120, section)}`,
};

export function serveSite() {
  const routes = Object.fromEntries(Object.entries(PAGES).map(([name, page]) => [`/${name}`, html(page)]));
  return Bun.serve({ hostname: "127.0.0.1", port: 0, routes, fetch: () => new Response(null, { status: 204 }) });
}
