import { expect, test } from "bun:test";
import { until } from "../../support/basics.ts";
import { startChromium } from "../../support/chromium.ts";
import { startExtension } from "../../support/extension.ts";
import { refIn } from "../../support/pages.ts";
import { inEachMode } from "../../support/pages-in-modes.ts";

const LIST = `<ul id="list"></ul><script>const deleted = [];
  const item = (name) => '<li><span>' + name + '</span> <button onclick="deleted.push(this.parentNode.firstChild.textContent)">Delete</button>';
  list.innerHTML = ["Pack", "Tent"].map(item).join("")</script>`;

inEachMode((pages, mode) => {
  const works = async (caller = pages as Pick<typeof pages, "open">) =>
    expect(await caller.open("<h1>Works</h1>")).toContain('heading "Works"');

  test.each([
    ["re-renders", `list.innerHTML = ["Tent"].map(item).join("")`],
    ["re-uses the row for another record", `list.querySelector("span").textContent = "Tent"`],
    ["re-uses the button for another job", `list.querySelector("button").textContent = "Delete all"`],
  ])(
    "after the page %s, a ref is an error with a fresh snapshot, never a click on something else",
    async (_, change) => {
      const ref = refIn(await pages.open(LIST), "Delete");
      await pages.value(change);
      const error = await pages.error("click_ref", { ref });
      expect(error).toStartWith("Stale ref.");
      expect(await pages.value("deleted")).toEqual([]);
      expect(refIn(error, "Delete")).not.toBe(ref);
      await pages.text("click_ref", { ref: refIn(error, "Delete") });
      expect(await pages.value("deleted.length")).toBe(1);
    },
  );

  test("a ref follows its element when the rows are sorted, and ends with its document", async () => {
    const ref = refIn(await pages.open(LIST), "Delete");
    await pages.value("list.append(list.firstChild)");
    await pages.text("click_ref", { ref });
    expect(await pages.value("deleted")).toEqual(["Pack"]);
    await pages.open(LIST);
    for (const old of [ref, "e99999"]) expect(await pages.error("click_ref", { ref: old })).toStartWith("Stale ref.");
  });

  test("a selector that matches nothing, several things or is none says so, and clicks nothing", async () => {
    const { hasty } = pages;
    await hasty.open(LIST);
    expect(await hasty.error("click", { selector: "#none" })).toContain('Nothing matches the selector "#none"');
    expect(await hasty.error("click", { selector: "li >> text=Pack" })).toContain("nor a valid CSS selector");
    const several = await hasty.error("click", { selector: "button" });
    expect(several).toContain("matches 2 elements");
    await hasty.text("click_ref", { ref: refIn(several, "Tent") });
    expect(await hasty.value("deleted")).toEqual(["Tent"]);
  });

  test.each([
    ["1 + 1", 2],
    ["({ a: [1, null] })", { a: [1, null] }],
    ["() => document.title", "Hi"],
    ["await Promise.resolve('late')", "late"],
    ["const n = 2; return n * 3;", 6],
    ["const m = 2; m * 4", 8],
    ["document.title // a comment", "Hi"],
    ["[new Set([1]), new Map([['a', 2n]]), document.querySelector('b')]", [[1], { a: "2" }, "<b>x</b>"]],
    ["undefined", undefined],
    [
      "const one = [1], loop = new Map([['a', one], ['b', one]]); return loop.set('c', [loop])",
      { a: [1], b: [1], c: ["[Circular]"] },
    ],
    ["({ window, pattern: /a/ })", { window: "[Window]", pattern: "/a/" }],
  ])("the script %s gives its value", async (script, value) => {
    await pages.open("<title>Hi</title><b>x</b>");
    expect(await pages.value(script)).toEqual(value);
  });

  test.each([
    ["throw new Error('boom')", "The script threw Error: boom"],
    ["Promise.reject('no')", "The script threw no"],
    ["missing.value", "missing is not defined"],
    ["1 +* 2", "SyntaxError"],
    ["Bun.version", "Bun is not defined"],
  ])("the script %s is a clear error", async (script, message) => {
    expect(await pages.error("evaluate", { script })).toContain(message);
    expect(await pages.value("1")).toBe(1);
  });

  /** The error of an action that has one second. */
  function briefly(action: string, args: object) {
    const { limits } = pages.set.peek()!;
    const usual = { ...limits };
    Object.assign(limits, { action: 1000, navigation: 1000 });
    return pages.error(action, args).finally(() => Object.assign(limits, usual));
  }

  test("a promise or a server that never answers is given up on, and the page stays", async () => {
    await works();
    expect(await briefly("evaluate", { script: "new Promise(() => {})" })).toContain("took longer than 1 s");
    const url = pages.site + pages.serve(() => new Promise(() => {}));
    expect(await briefly("navigate", { url })).toContain("took longer than 1 s");
    expect(await pages.text("observe")).toContain("Works");
  });

  test.each([
    ["evaluate", { script: "for (;;);" }],
    ["click", { selector: "button" }],
  ])("an endless loop that %s starts is a clear error, and the next call works", async (action, args) => {
    await pages.open(`<button onclick="for (;;);">Spin</button>`);
    const error = await briefly(action, args);
    // Chrome lets no extension stop a script, so there it costs the tab.
    expect(error).toContain(mode === "extension_relay" ? "The tab stopped answering" : "took longer than 1 s");
    await works();
  });

  test("a call that is stopped ends at once, and its click never comes later", async () => {
    const stop = new AbortController();
    await pages.open(`<button id="b" disabled onclick="window.hit = true">Go</button>`);
    const call = pages.caller("test:1", { signal: stop.signal }).error("click", { selector: "#b" });
    setTimeout(() => stop.abort(new Error("Stopped")), 100);
    expect(await call).toBe("Stopped");
    await pages.value("b.disabled = false");
    await pages.text("wait_for", { time: 0.2 });
    expect(await pages.value("window.hit")).toBeUndefined();
  });

  /** Starts a call that never ends by itself, and waits until the page is running it. */
  async function underWay() {
    const started = Promise.withResolvers<void>();
    const signal = pages.serve(() => new Response(void started.resolve()));
    await works();
    const error = pages.error("evaluate", { script: `fetch("${signal}").then(() => new Promise(() => {}))` });
    await started.promise;
    return { error };
  }
  const crash = () =>
    pages.set
      .peek()!
      .client.send("Page.crash")
      .catch(() => {});

  test("a tab that crashes during a call is a clear error, and the next call works", async () => {
    const { error } = await underWay();
    void crash();
    expect(await error).toContain("The tab crashed");
    await works();
  });

  test("after a tab crashes between calls, input meant for it does not land in another tab", async () => {
    await pages.open(LIST);
    await pages.text("create_tab", { url: pages.otherSite + pages.serve(LIST) });
    const { health } = pages.set.peek()!;
    void crash();
    await until(() => health.lost);
    expect(await pages.error("click", { selector: "li:first-child button" })).toContain("The tab crashed");
    expect(await pages.value("deleted")).toEqual([]);
  });

  test("a Chrome that is killed during a call is a clear error, and the next call works once there is one", async () => {
    const { error } = await underWay();
    const { browsers, chromium, extension, server, home } = pages;
    if (mode === "lazy_local") process.kill((await browsers.status("default")).pid!, "SIGKILL");
    else await (chromium ?? extension)!.stop();
    expect(await error).toContain("The browser went away");
    await using again = new AsyncDisposableStack();
    if (chromium) again.adopt(await startChromium({ port: chromium.port }), (one) => one.stop());
    if (server)
      await again
        .adopt(await startExtension(home), (one) => one.stop())
        .pair(server.url.host, browsers.relay.newCode().code);
    await works();
  });
});
