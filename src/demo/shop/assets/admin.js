const PAGE_SIZE = 10;
const RECENT_MS = 10 * 60_000;

const $ = (selector) => document.querySelector(selector);
const money = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });
const dates = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
let page = 1;

async function api(path, method = "GET", body = undefined) {
  const headers = body && { "Content-Type": "application/json", "X-CSRF-Token": $("meta[name=csrf-token]").content };
  const response = await fetch(`/admin/api/products${path}`, { method, headers, body: JSON.stringify(body) });
  if (response.status === 401) location.assign("/login");
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.errors[0].message);
  return reply;
}

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function row(product) {
  const day = (date) => dates.format(new Date(date.slice(0, 10)));
  const recent = Date.now() - Date.parse(product.updatedAt) < RECENT_MS;
  const low = product.stock <= Number($("table").dataset.lowStock);
  const button = element("button", "", "Edit");
  button.ariaLabel = `Edit ${product.sku}`;
  button.onclick = () => edit(product.id);
  return element(
    "tr",
    recent ? "recent" : "",
    element("td", "title", product.title),
    element("td", "quiet", product.sku),
    element("td", "", ...product.tags.map((tag) => element("span", "pill", tag))),
    element("td", "", element("span", `pill ${product.status}`, product.status)),
    element("td", "number", money.format(product.price)),
    element("td", low ? "number title low" : "number title", product.stock),
    element("td", "", product.sale.startsAt ? day(product.sale.startsAt) : "–"),
    element("td", "quiet changed", recent ? "Just now" : day(product.updatedAt)),
    element("td", "number", button),
  );
}

async function show(wanted) {
  page = wanted;
  const filters = [...new FormData($("#filter"))].filter(([, value]) => value);
  const query = new URLSearchParams([["page", page], ["limit", PAGE_SIZE], ["sort", "updated"], ...filters]);
  const { count, products } = await api(`?${query}`);
  const skipped = (page - 1) * PAGE_SIZE;
  $("tbody").replaceChildren(...products.map(row));
  $("#range").textContent = count
    ? `${skipped + 1}–${skipped + products.length} of ${count.toLocaleString("en")}`
    : "No products match";
  $("#previous").disabled = page === 1;
  $("#next").disabled = skipped + PAGE_SIZE >= count;
}

async function edit(id) {
  const { product } = await api(`/${id}`);
  const { title, price, stock, status, startsAt } = $("#editor").elements;
  for (const input of [title, price, stock, status]) input.value = product[input.name];
  startsAt.value = product.sale.startsAt ?? "";
  $("#editor [role=alert]").textContent = "";
  $("#editor").onsubmit = async (event) => {
    event.preventDefault();
    try {
      await api(`/${id}`, "PATCH", {
        title: title.value,
        price: price.valueAsNumber,
        stock: stock.valueAsNumber,
        status: status.value,
        startsAt: startsAt.value || null,
      });
      $("dialog").close();
      await show(1);
    } catch (error) {
      $("#editor [role=alert]").textContent = error.message;
    }
  };
  $("dialog").showModal();
}

$("#filter").onchange = () => show(1);
$("#filter").onsubmit = (event) => event.preventDefault();
$("#previous").onclick = () => show(page - 1);
$("#next").onclick = () => show(page + 1);
$("#close").onclick = () => $("dialog").close();
await show(1);
