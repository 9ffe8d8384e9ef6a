import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { mainSession } from "../../../src/browser/page/index.ts";
import { until } from "../../support/basics.ts";
import { html, refIn } from "../../support/pages.ts";
import { inEachMode } from "../../support/pages-in-modes.ts";

const csv = () =>
  new Response("sku,stock\n", { headers: { "content-disposition": 'attachment; filename="stock.csv"' } });

inEachMode((pages, mode) => {
  test("a closed tab leaves no listener on its browser", async () => {
    const { open, set } = pages.caller("test:brief");
    const browser = await pages.browsers.get("default");
    await open("<h1>First</h1>");
    await set.closeAll();
    // The first tab of a browser also sets up its download folder.
    const after = browser.listenerCount("disconnected");
    await open("<h1>Second</h1>");
    await set.closeAll();
    expect(browser.listenerCount("disconnected")).toBe(after);
  });

  test.if(mode === "extension_relay")("a conversation that ends stops listening to a lent tab", async () => {
    const tabId = await pages.extension!.openTab(pages.site + pages.serve("<h1>Lent</h1>"));
    await pages.extension!.clickButton(tabId);
    const page = await until(async () => (await pages.browsers.lent("default"))[0]);
    const counts = () => [page.listenerCount("dialog"), mainSession(page).listenerCount("Network.requestWillBeSent")];
    const before = counts();
    const { set } = pages.caller("test:borrower");
    expect(await set.list()).toHaveLength(1);
    expect(counts()).not.toEqual(before);
    await set.closeAll();
    expect(counts()).toEqual(before);
    expect(await set.list()).toHaveLength(1);
    await pages.extension!.clickButton(tabId);
    await until(async () => (await pages.browsers.lent("default")).length === 0);
  });

  test("navigate, a link, back and forward each give the page that they reach", async () => {
    const second = pages.otherSite + pages.serve("<h1>Second</h1>");
    const first = pages.site + pages.serve(`<h1>First</h1><a href="${second}">On</a>`);
    const moved = pages.site + pages.serve(() => Response.redirect(first));
    expect(await pages.text("navigate", { url: moved })).toContain(`at ${first}\n- heading "First"`);
    expect(await pages.text("click", { selector: "a" })).toContain('heading "Second"');
    const back = await pages.text("go_back");
    expect(await pages.text("get_url")).toBe(first);
    expect(await pages.text("go_forward")).toContain('heading "Second"');
    expect(await pages.error("go_forward")).toContain("no page to go forward to");
    await pages.text("go_back");
    expect(back).toContain('heading "First"');
    expect(await pages.text("click", { selector: "a" })).toContain('heading "Second"');
  });

  test("back works within an app that only changes its address", async () => {
    await pages.open(`<h1 id="h">List</h1><button onclick="history.pushState(0, '', '/item'); h.textContent = 'Item'">Open</button>
      <script>onpopstate = () => (h.textContent = "List again")</script>`);
    expect(await pages.text("click", { selector: "button" })).toContain(`at ${pages.site}/item\n- heading "Item"`);
    expect(await pages.text("go_back")).toContain("List again");
  });

  test("navigate follows a page that sends the browser on by script", async () => {
    expect(await pages.open(`<script>location.replace("${pages.serve("<h1>Arrived</h1>")}")</script>`)).toContain(
      "Arrived",
    );
  });

  test("an error status is said, and a site that is down is an error", async () => {
    expect(await pages.open(() => html("Gone away", { status: 410 }))).toMatch(
      /^The site answered HTTP 410.*Gone away/s,
    );
    const down = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response() });
    const url = down.url.href;
    await down.stop(true);
    expect(await pages.error("navigate", { url })).toContain("ERR_CONNECTION_REFUSED");
    expect(await pages.open("<h1>Fine</h1>")).toContain("Fine");
  });

  test("tabs are created, listed, switched and closed, and a ref holds only in its own", async () => {
    const me = pages.caller("test:tabs");
    const ref = refIn(await me.open("<title>One</title><button>First</button>"), "First");
    const url = pages.site + pages.serve("<title>Two</title><button>Second</button>");
    expect(await me.text("create_tab", { url })).toStartWith('Opened tab t2.\nPage "Two"');
    expect((await me.run("list_tabs")).data).toMatchObject([
      { id: "t1", title: "One", current: false },
      { id: "t2", title: "Two", url, current: true },
    ]);
    expect(await me.error("click_ref", { ref })).toStartWith("Stale ref");
    expect(await me.text("switch_tab", { target_id: "t1" })).toContain(`"First" [ref=${ref}]`);
    expect(await me.text("click_ref", { ref })).toContain("Clicked");
    expect(await me.error("switch_tab", { target_id: "t9" })).toBe("There is no tab t9. Open tabs: t1, t2.");
    expect(await me.text("close_tab", { target_id: "t1" })).toContain("t2 (current)");
    expect(await pages.caller("test:stranger").text("list_tabs")).toBe("No tab is open.");
    await me.text("close_tabs");
    expect(await me.text("list_tabs")).toBe("No tab is open.");
  });

  test.each([
    ["a link", (url: string) => `<a href="${url}" target="_blank">Open</a>`],
    [
      "a script",
      (url: string) => `<a href="#" onclick="open('${url}', '', 'width=500,height=400'); return false">Open</a>`,
    ],
  ])("a tab that %s opens is reported, can be used, and may close itself", async (kind, opener) => {
    const me = pages.caller(`test:pop-up by ${kind}`);
    const url = pages.otherSite + pages.serve(`<button onclick="window.close()">Done</button>`);
    await me.open(opener(url));
    expect(await me.text("click", { selector: "a" })).toContain(`A new tab opened: t2 at ${url}`);
    const popup = await me.text("switch_tab", { target_id: "t2" });
    await me.text("click_ref", { ref: refIn(popup, "Done") });
    await until(() => me.set.peek()?.id === "t1");
    expect(await me.text("switch_tab", { target_id: "t1" })).toContain('link "Open"');
    await me.text("close_tabs");
  });

  test("a dialog is reported at once, holds back other actions, and can be answered", async () => {
    await pages.open(`<p id="out"></p><button id="a" onclick="alert('Hello')">Alert</button>
      <button id="c" onclick="out.textContent = 'Sure: ' + confirm('Delete?')">Confirm</button>
      <button id="p" onclick="out.textContent = 'Name: ' + prompt('Name?')">Prompt</button>`);
    expect(await pages.text("click", { selector: "#a" })).toContain('A dialog (alert) is open: "Hello"');
    expect(await pages.error("observe")).toContain("handle_dialog");
    expect(await pages.error("click", { selector: "#c" })).toContain("handle_dialog");
    await pages.text("handle_dialog", { accept: true });
    await pages.text("click", { selector: "#c" });
    expect(await pages.text("handle_dialog", { accept: "dismiss" })).toContain("Sure: false");
    await pages.text("click", { selector: "#p" });
    expect(await pages.text("handle_dialog", { accept: true, text: "Ada" })).toContain("Name: Ada");
    expect(await pages.error("handle_dialog", { accept: true })).toBe("No dialog is open.");
  });

  test("a dialog that opens as a page loads, and one that follows another, are reported", async () => {
    expect(await pages.open(`<script>alert("One"); alert("Two")</script><h1>Loaded</h1>`)).toContain('"One"');
    expect(await pages.text("handle_dialog", { accept: true })).toContain('"Two"');
    expect(await pages.text("handle_dialog", { accept: true })).toContain("Loaded");
  });

  test("a page with unsaved work asks before it is left", async () => {
    await pages.open(`<button onclick="onbeforeunload = (event) => event.preventDefault()">Edit</button>`);
    await pages.text("click", { selector: "button" });
    expect(await pages.open("<h1>Next</h1>")).toContain("Leave this page?");
    await pages.text("handle_dialog", { accept: false });
    expect(await pages.text("observe")).toContain("Edit");
    await pages.open("<h1>Next</h1>");
    expect(await pages.text("handle_dialog", { accept: true })).toContain("Next");
  });

  test.each([
    ["a link", "download", (url: string) => `<a href="${url}">Export</a>`],
    // An extension hears nothing of a tab that opens only to download.
    ...(mode === "extension_relay"
      ? []
      : [["a link to a new tab", "download", (url: string) => `<a href="${url}" target="_blank">Export</a>`] as const]),
    [
      "a script",
      "click",
      () =>
        `<a id="a">Export</a><script>const href = URL.createObjectURL(new Blob(["sku,stock\\n"]));
        a.onclick = () => Object.assign(document.createElement("a"), { href, download: "stock.csv" }).click()</script>`,
    ],
  ])("a download by %s is reported with its file", async (_, action, page) => {
    await pages.open(page(pages.serve(csv)));
    let result = await pages.run(action, { ref: "a", timeout: 20 });
    expect(result.text).toContain('"stock.csv"');
    await until(
      async () => {
        if (result.text.includes("Downloaded")) return true;
        result = await pages.run("get_url");
      },
      "a later action to bring it",
      20_000,
    );
    expect(result.text).toContain('Downloaded "stock.csv"');
    if (mode === "extension_relay") expect(result.text).toContain("the browser's own download folder");
    else expect(readFileSync(result.files![0]!.path, "utf8")).toBe("sku,stock\n");
  });

  test("files go to a field, to the button that stands for one, or to the chooser that a click opened", async () => {
    const [a, b] = ["a.txt", "b é.txt"].map((name) => join(pages.home.root, name)) as [string, string];
    writeFileSync(a, "first");
    writeFileSync(b, "second");
    await pages.open(
      `<input id="one" type="file"><input id="many" type="file" multiple hidden><button onclick="many.click()">Attach</button>`,
    );
    const held = (id: string) => pages.value(`Promise.all([...${id}.files].map((file) => file.text()))`);
    expect(await pages.text("upload", { ref: "#one", paths: [a] })).toContain('[type=file]: "a.txt"');
    expect(await held("one")).toEqual(["first"]);
    await pages.text("upload", { ref: "button", paths: [a, b] });
    expect(await held("many")).toEqual(["first", "second"]);
    expect(await pages.text("click", { selector: "button" })).toContain("A file chooser is open");
    await pages.text("upload", { paths: b });
    expect(await held("many")).toEqual(["second"]);
    expect(await pages.error("upload", { ref: "#one", paths: [a, b] })).toContain("one file only");
    expect(await pages.error("upload", { ref: "#one", paths: [`${a}.gone`] })).toContain("There is no file");
  });
});
