import { html } from "./pages.ts";

const FORM = `<title>Form</title><h1>Order</h1>
<input id="name" aria-label="Name"><input id="gift" type="checkbox" aria-label="Gift">
<select id="size" aria-label="Size"><option>Small<option>Large</select>
<button id="save" onclick="out.textContent = 'Saved ' + document.getElementById('name').value; fetch('/save', { method: 'POST' })">Save</button>
<button id="ask" onclick="out.textContent = 'Answer ' + prompt('Why?')">Ask</button>
<button id="tip" onmouseenter="out.textContent = 'Hovered'" ondblclick="out.textContent = 'Twice'">Tip</button>
<input id="file" type="file" aria-label="Photo" onchange="this.files[0].text().then((text) => out.textContent = 'Got ' + text)">
<a id="report" href="/report.csv" download>Report</a> <a id="next" href="/next">Next</a>
<div id="card" draggable="true">Card</div>
<div id="bin" ondragover="event.preventDefault()" ondrop="out.textContent = 'Dropped'">Bin</div>
<table><tr><th>SKU<th>Stock<tr><td>A-1<td>5<tr><td>A-2<td>7</table>
<p id="out"></p><div style="height: 3000px"></div><p id="end">End</p>
<script>console.log("Ready"); fetch("/data.json"); setTimeout(() => { throw new Error("Broken widget"); });</script>`;

/** A page with one of every control, on loopback. `/echo` shows the headers that it was asked with. */
export function startFormSite() {
  const site = { saves: 0 };
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    routes: {
      "/": () => html(FORM),
      "/next": () => html("<title>Next</title><p>The next page"),
      "/save": () => new Response(String(++site.saves)),
      "/data.json": () => Response.json({ stock: 5 }),
      "/report.csv": () => new Response("sku,stock\nA-1,5\n", { headers: { "content-type": "text/csv" } }),
      "/echo": ({ headers }) => html(`<pre>${JSON.stringify(headers.toJSON())}</pre>`),
      "/private": ({ headers }) =>
        headers.get("authorization") === `Basic ${btoa("ann:secret")}`
          ? html("Welcome, Ann")
          : html("Denied", { status: 401, headers: { "www-authenticate": 'Basic realm="shop"' } }),
    },
    fetch: () => new Response(null, { status: 204 }),
  });
  return Object.assign(site, { url: server.url.origin, stop: () => server.stop(true) });
}
