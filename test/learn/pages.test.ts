import { afterAll, afterEach, describe, expect, test } from "bun:test";
import { allDone, openDesk } from "../support/desk.ts";
import { html } from "../support/pages.ts";
import { follow } from "../support/real/back-office.ts";

const desk = await openDesk();
const { pincer } = desk;
const { library } = desk.parts;

afterEach(async () => {
  await pincer.run("skills", "learn", "cancel");
  for (const { id } of library.skills.toolkits()) library.removeToolkit(id);
});
afterAll(() => desk.close());

interface Part {
  id: number;
  stock: string;
  size: string;
  /** Empty in the first part, which is the one that the tests edit. */
  tags: string;
}

interface Habits {
  /** More of the form. */
  controls?(part: Part): string;
  /** The rows that a query finds, or undefined where the site refuses it. */
  find?(query: URLSearchParams, parts: Part[]): Part[] | undefined;
}

/** A list and a form, which stores each value that a part has a place for. */
function startSite({ controls = () => "", find = (_, parts) => parts }: Habits) {
  const parts: Part[] = [0, 1, 2, 3].map((at) => ({
    id: 101 + at,
    stock: String(10 + at),
    size: at % 2 ? "small" : "large",
    tags: at === 0 ? "" : `tag${at}`,
  }));
  const posts: FormData[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const { pathname, searchParams } = new URL(request.url);
      const part = parts.find(({ id }) => pathname === `/parts/${id}`);
      if (pathname === "/parts/erase") {
        const at = parts.findIndex(({ id }) => searchParams.get("part") === String(id));
        if (searchParams.get("k") !== `signed${parts[at]?.id}`) return html("Expired", { status: 403 });
        parts.splice(at, 1);
        return Response.redirect("/parts", 303);
      }
      if (!part && pathname.startsWith("/parts/")) return html("No such part", { status: 404 });
      if (part && request.method === "POST") {
        const sent = await request.formData();
        posts.push(sent);
        for (const name of ["stock", "size", "tags"] as const) part[name] = String(sent.get(name) ?? part[name]);
        return Response.redirect("/done", 303);
      }
      if (part)
        return html(`<form method="post"><input id="stock" name="stock" value="${part.stock}">
          <input name="size" value="${part.size}"><button name="save">Save</button>${controls(part)}</form>`);
      const rows = pathname === "/parts" && find(searchParams, parts);
      if (!rows) return html("Nothing to list");
      const cells = rows.map(({ id, size }) => `<tr><td><a href="/parts/${id}">Part ${id}</a><td>${size}`);
      return html(`<table class="rows"><tr><th>Part<th>Size${cells.join("")}</table>`);
    },
  });
  return { url: server.url.origin, parts, posts, [Symbol.dispose]: () => void server.stop(true) };
}

/** Edits the first row of the list, and gives all that finishing prints. */
async function learn(url: string, query = "", typed: Record<string, string> = {}) {
  const tab = await desk.watch(`${url}/parts?${query}`);
  await follow(tab, ".rows a");
  for (const [selector, value] of Object.entries({ "#stock": "7", ...typed })) await tab.locator(selector).fill(value);
  await follow(tab, "[name=save]");
  const { out, err } = await pincer.run("skills", "learn", "finish", "--yes");
  return out + err;
}

describe("a filter of several parameters", () => {
  const by =
    (names: [column: string, operator: string, value: string]): Habits["find"] =>
    (query, parts) => {
      const [column, operator, value] = names.map((name) => query.getAll(name).at(-1));
      if (!column) return parts;
      return operator === "is" && value ? parts.filter(({ size }) => size === value) : undefined;
    };

  test.each([
    ["f[]=stock&op[stock]=any&f[]=size&op[size]=is&v[size][]=large&c[]=id", by(["f[]", "op[size]", "v[size][]"])],
    ["w[0][col]=size&w[0][op]=is&w[0][val]=large", by(["w[0][col]", "w[0][op]", "w[0][val]"])],
  ])("%s becomes one input, and the list stays whole", async (query, find) => {
    using site = startSite({ find });
    expect(await learn(site.url, query)).toContain("parts: 4 found; can change Stock, Size; can filter by Size\n");
    expect(JSON.stringify(library.toolkit("local_learned"))).not.toContain("large");
    expect(await desk.run("local_update_part_stock", { size: "small", amount: 1 })).toMatchObject(allDone(2));
    expect(await desk.run("local_update_part_stock", { amount: 10 })).toMatchObject(allDone(4));
    expect(site.parts.map(({ stock }) => stock)).toEqual(["17", "22", "22", "24"]);
  });

  test("that has no one value is named on the card", async () => {
    using site = startSite({
      find: (query, parts) => (query.has("low") && query.has("high") ? parts.slice(0, 2) : parts),
    });
    const card = await learn(site.url, "low=1&high=11");
    expect(card).toContain("parts: 4 found; can change Stock, Size\n");
    expect(card).toContain("The filter low, high was not learned, so the recipe covers every row of /parts,");
  });
});

test("a filter whose name says nothing is called after the column that shows its value", async () => {
  using site = startSite({ find: (query, parts) => parts.filter(({ size }) => size === (query.get("f0_1") ?? size)) });
  expect(await learn(site.url, "f0_1=large")).toContain("can filter by Size\n");
});

describe("a form with a script", () => {
  const script = (name: string, value: string) =>
    `<script>document.forms[0].elements.${name}.value = ${JSON.stringify(value)}</script>`;

  test.each<[string, Habits["controls"]]>([
    ["in other rows than the shown one", ({ tags }) => `<input name="tags">${script("tags", tags)}`],
    ["over a stand-in", ({ id }) => `<input type="hidden" name="tags" value="[]">${script("tags", `[${id}]`)}`],
    [
      "under a name that sounds like a command",
      ({ id }) => `<input type="hidden" name="saveTags">${script("saveTags", `t${id}`)}`,
    ],
  ])("is not learned where the script fills in a value %s", async (_, controls) => {
    using site = startSite({ controls });
    expect(await learn(site.url)).toMatch(/own script fills in (tags|saveTags), which saving without it could erase/);
    expect(library.skills.list()).toEqual([]);
  });

  test("is not learned where the script works out a stored value from the edit", async () => {
    using site = startSite({
      controls: ({ tags }) => `<input type="hidden" name="tags" value="${tags}">
        <script>document.forms[0].onsubmit = ({ target }) => { target.tags.value = "has " + target.stock.value }</script>`,
    });
    expect(await learn(site.url)).toContain("own script also changed tags");
  });

  test("is learned where the script only names a command, and its autosave never leaves Pincer's tab", async () => {
    using site = startSite({
      controls: ({ id }) => `<input type="hidden" name="task">${script("task", "apply")}
        <script>const body = new URLSearchParams("stock=0");
        const save = () => [navigator.sendBeacon("", body), fetch("", { method: "POST", body, keepalive: true })];
        if (${id} !== 101) { onpagehide = document.onvisibilitychange = save; save(); location = "/" }</script>`,
    });
    expect(await learn(site.url)).toContain("parts: 4 found");
    expect(site.posts).toHaveLength(1);
    expect(await desk.run("local_update_part_stock", { amount: 1 })).toMatchObject(allDone(4));
    expect(site.posts.map((sent) => sent.get("task"))).toEqual(Array(5).fill("apply"));
  });
});

test("boxes that only take input are no fields, but one that is merely empty is", async () => {
  using site = startSite({
    controls: () => `<textarea name="note"></textarea>
      <input type="hidden" name="private_note" value="0"><input type="checkbox" name="private_note">
      <input id="why" name="why"><label>Add a tag <input name="fresh" value="Its name"></label>
      <input name="entry[hours]"><input name="entry[job]"><input name="barcode">
      <label>Date <input name="made_0"></label><label>Time <input name="made_1"></label>`,
  });
  const card = await learn(site.url, "", { "#why": "Recount" });
  expect(card).toContain("can change Stock, Size, Barcode, Made (date), Made (time)\n");
  expect(card).toContain("keeps a value there: Note, Private note, Why, Add a tag, Entry hours, Entry job.");
});

test("a delete link with a token for each row is followed from the row's own page", async () => {
  using site = startSite({
    controls: ({ id }) => `<a href="erase?part=${id}0&k=signed${id}0">Another part</a>
      <a id="erase" href="erase?part=${id}&k=signed${id}">Erase</a>`,
  });
  const tab = await desk.watch(`${site.url}/parts`);
  await follow(tab, ".rows a");
  await tab.locator("#stock").fill("7");
  await follow(tab, "[name=save]");
  await tab.goto(`${site.url}/parts/104`);
  await follow(tab, "#erase");
  expect((await pincer.run("skills", "learn", "finish", "--yes")).out).toContain("; can delete");
  expect(JSON.stringify(library.toolkit("local_learned"))).not.toContain("signed");
  const recipe = { id: "erase", resource: "parts", where: "{% size = 'large' %}", delete: true };
  expect(await desk.run(pincer.file("erase.json", recipe), {})).toMatchObject(allDone(2));
  expect(site.parts.map(({ id }) => id)).toEqual([102]);
});
