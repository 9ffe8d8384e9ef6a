export interface Item {
  id: number;
  name: string;
  stock: number;
  grade: string;
  note: string;
  featured: boolean;
  tags: string[];
  version: number;
}

export interface Habits {
  /** What the first page is called. */
  firstPage?: 0 | 1;
  /** What a page past the last gives. */
  pastEnd?: "last" | "first" | "missing";
  pager?: boolean;
  total?: boolean;
  /** Takes `_method=patch`, and keeps what a post leaves out. */
  patch?: boolean;
  /** Keeps a refused form in the session, and sends the browser back to it. */
  flash?: boolean;
  stockName?: string;
}

const PAGE_SIZE = 5;
const escaped = (text: unknown) => Bun.escapeHTML(String(text));
const page = (body: string, status = 200) =>
  new Response(`<!doctype html><nav><a href="/items">Items</a> <a href="/items/new">New</a></nav>${body}`, {
    status,
    headers: { "content-type": "text/html; charset=utf-8" },
  });
const redirect = (location: string) => new Response(null, { status: 302, headers: { location } });

/** A back office of plain pages and forms, with the habits of real ones. Its rows are cards, not a table. */
export function startFormShop(habits: Habits = {}, count = 12) {
  const items: Item[] = Array.from({ length: count }, (_, at) => ({
    id: at + 1,
    name: `Item "${at + 1}" & é`,
    stock: 100 + at,
    // The form has no option for "x".
    grade: at === 3 ? "x" : at % 2 ? "a" : "b",
    note: at % 2 ? "One\nTwo" : "\r\nOne\r\nTwo",
    featured: at % 3 === 0,
    tags: ["red", "blue"].slice(0, at % 3),
    version: 1,
  }));
  const shop = {
    habits,
    items,
    posts: [] as FormData[],
    gets: [] as string[],
    loggedIn: true,
    lastId: count,
    /** Runs as a post arrives. */
    hook: () => {},
  };
  let token = "";
  let flashed: { item: Item; error: string } | undefined;

  function list(url: URL) {
    const { firstPage = 1, pager = true, total = true, pastEnd = "last" } = habits;
    const grade = url.searchParams.get("grade");
    const rows = items.filter((item) => !grade || item.grade === grade);
    const pages = Math.max(1, Math.ceil(rows.length / PAGE_SIZE));
    const asked = Number(url.searchParams.get("page") ?? firstPage) - firstPage;
    if (asked >= pages && pastEnd !== "last") return pastEnd === "first" ? redirect("/items?e=1") : page("None", 404);
    const at = Math.min(asked, pages - 1);
    const cards = rows
      .slice(at * PAGE_SIZE, (at + 1) * PAGE_SIZE)
      .map(({ id, name }) => `<div><b><a href="/items/${id}/edit?back=${at}">${escaped(name)}</a></b></div>`);
    const links = Array.from({ length: pages }, (_, to) => `<a href="?page=${to + firstPage}">${to + 1}</a>`);
    return page(`<h1>Items</h1><aside><a href="/items/1/edit">Last seen</a></aside>
      <a href="?grade=a">A</a> <a href="?grade=b">B</a><section class="cards">${cards.join("")}</section>
      <p class="pager">${pager ? links.join(" ") : ""} ${total ? `Showing ${cards.length} of ${rows.length}` : ""}</p>`);
  }

  function form(item: Partial<Item>, error = "") {
    token = crypto.randomUUID();
    const option = (value: string) =>
      `<option value="${value}" ${item.grade === value ? "selected" : ""}>Grade ${value}`;
    const tag = (value: string) =>
      `<label><input type="checkbox" name="tags[]" value="${value}" ${item.tags?.includes(value) ? "checked" : ""}>${value}</label>`;
    return page(`<form action="/search"><input name="name"></form><p class="error" hidden>Never shown</p>
      <form method="post" action="/items/${item.id ?? "new"}/edit" enctype="multipart/form-data">
      ${habits.patch ? '<input type="hidden" name="_method" value="patch">' : ""}
      <input type="hidden" name="token" value="${token}"><input type="hidden" name="action" value="save">
      <input type="hidden" name="version" value="${item.version}">
      <p><label>Name <input name="name" value="${escaped(item.name ?? "")}"></label></p>
      <p><label for="stock">In stock:</label><input id="stock" type="number" name="${habits.stockName ?? "stock"}" value="${item.stock ?? 0}">
      ${error && `<span class="field-error">${error}</span>`}</p>
      <p><label>Grade <select name="grade">${option("a")}${option("b")}</select></label></p>
      <p><label>Note <textarea name="note">\n${escaped(item.note ?? "")}</textarea></label></p>
      <p><label><input type="checkbox" name="featured" ${item.featured ? "checked" : ""}> Featured</label></p>
      <fieldset><legend>Tags</legend>${tag("red")}${tag("blue")}</fieldset>
      <input type="file" name="photo"><input name="locked" value="no" disabled>
      ${item.id ? '<button name="delete" value="1">Delete</button>' : ""}<button name="save" value="1">Save</button></form>`);
  }

  function save(item: Item | undefined, sent: FormData) {
    shop.posts.push(sent);
    if (sent.get("token") !== token) return page("<h1>The form has expired</h1>", 403);
    if (item && sent.has("delete")) items.splice(items.indexOf(item), 1);
    if (sent.has("delete")) return redirect("/items");
    const next: Item = {
      id: item?.id ?? shop.lastId + 1,
      name: String(sent.get("name")),
      stock: Number(sent.get(habits.stockName ?? "stock")),
      grade: String(sent.get("grade") ?? (habits.patch ? item?.grade : "")),
      note: String(sent.get("note")),
      featured: sent.has("featured"),
      tags: sent.getAll("tags[]").map(String),
      version: (item?.version ?? 0) + 1,
    };
    if (item && Number(sent.get("version")) !== item.version) return page('<p class="conflict">Edited meanwhile</p>');
    if (next.stock < 0) {
      const refused = { item: { ...next, id: item?.id as number }, error: "Cannot be negative" };
      if (habits.flash) flashed = refused;
      return habits.flash ? redirect(`/items/${next.id}/edit`) : form(refused.item, refused.error);
    }
    if (item) Object.assign(item, next);
    else shop.lastId = items.push(next) && next.id;
    return redirect(item ? "/items" : `/items/${next.id}/edit`);
  }

  const server = Bun.serve({
    port: 0,
    hostname: "127.0.0.1",
    async fetch(request) {
      const url = new URL(request.url);
      if (request.method === "GET") shop.gets.push(url.pathname + url.search);
      if (url.pathname === "/login") return page('<form method="post"><input type="password" name="password"></form>');
      if (!url.pathname.startsWith("/items")) return page("Home");
      if (request.method === "POST") shop.hook();
      if (!shop.loggedIn) return redirect("/login");
      if (url.pathname === "/items") return list(url);
      const key = url.pathname.split("/")[2];
      const item = items.find(({ id }) => String(id) === key);
      if (!item && key !== "new") return redirect("/items/new");
      if (request.method === "POST") return save(item, await request.formData());
      const kept = flashed;
      flashed = undefined;
      return kept ? form({ ...kept.item, id: item?.id }, kept.error) : form(item ?? {});
    },
  });
  const stop = () => void server.stop(true);
  return Object.assign(shop, { url: `http://127.0.0.1:${server.port}`, [Symbol.dispose]: stop });
}

export type FormShop = ReturnType<typeof startFormShop>;

/** The items without their version, which every save moves. */
export const unversioned = ({ items }: FormShop) => structuredClone(items).map(({ version: _, ...item }) => item);
