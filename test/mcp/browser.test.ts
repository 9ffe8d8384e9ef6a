import { afterAll, beforeAll, expect, test } from "bun:test";
import { join } from "node:path";
import { until } from "../support/basics.ts";
import { startFormSite } from "../support/form-site.ts";
import { McpClient } from "../support/mcp.ts";
import { refIn } from "../support/pages.ts";
import { Pincer } from "../support/pincer.ts";

const site = startFormSite();
const pincer = new Pincer();
const mcp = new McpClient();
beforeAll(() => mcp.connect(pincer, ["browser", "mcp"]));
afterAll(async () => {
  await mcp.client.close();
  await pincer[Symbol.asyncDispose]();
  site.stop();
});

const open = (path = "") => mcp.call("browser_navigate", { url: site.url + path });
const evaluate = async (script: string) =>
  JSON.parse(await mcp.call("browser_evaluate", { function: `() => ${script}` }));

/** The arguments of @playwright/mcp 0.0.86, but for depth, boxes, scale and isolatedContext, which have no effect here. */
const PLAYWRIGHT = {
  browser_navigate: "url",
  browser_navigate_back: "",
  browser_snapshot: "target filename",
  browser_click: "element target doubleClick button modifiers",
  browser_type: "element target text submit slowly",
  browser_fill_form: "fields",
  browser_select_option: "element target values",
  browser_press_key: "key",
  browser_hover: "element target",
  browser_drag: "startElement startTarget endElement endTarget",
  browser_file_upload: "paths",
  browser_handle_dialog: "accept promptText",
  browser_take_screenshot: "element target type filename fullPage",
  browser_evaluate: "element target function filename",
  browser_wait_for: "time text textGone",
  browser_tabs: "action index url",
  browser_console_messages: "level all filename",
  browser_network_requests: "static filter all filename",
  browser_resize: "width height",
  browser_close: "",
};

test("the tools have Playwright MCP's names and arguments, and listing them starts no browser", async () => {
  await using pincer = new Pincer();
  await using mcp = await new McpClient().connect(pincer, ["browser", "mcp"]);
  const { tools } = await mcp.client.listTools();
  const argumentsOf = Object.fromEntries(tools.map((tool) => [tool.name, Object.keys(tool.inputSchema.properties!)]));
  for (const [name, keys] of Object.entries(PLAYWRIGHT)) {
    expect(argumentsOf[name], name).toEqual(expect.arrayContaining(keys.split(" ").filter(Boolean)));
  }
  const ours = ["navigate_forward", "get_url", "get_content", "annotate_som", "ai_browse", "record"];
  expect(Object.keys(argumentsOf)).toEqual(expect.arrayContaining(ours.map((name) => `browser_${name}`)));
  expect((await pincer.json("browser", "status")).connected).toBe(false);
});

test("a form on loopback is filled and sent without a question, and without a picture", async () => {
  await open();
  const page = await mcp.call("browser_snapshot", { depth: 9 });
  await mcp.call("browser_type", { element: "Name", target: refIn(page, '"Name"'), text: "Ann" });
  const clicked = await mcp.attempt("browser_click", { element: "Save", ref: refIn(page, '"Save"') });
  expect(clicked).toEqual({ text: expect.stringContaining("Saved Ann"), isError: false, images: [] });
  const fields = [
    { name: "Name", type: "textbox", target: "#name", value: "Bob" },
    { name: "Gift", type: "checkbox", ref: refIn(page, '"Gift"'), value: "true" },
  ];
  await mcp.call("browser_fill_form", { fields });
  await mcp.call("browser_select_option", { target: "#size", values: ["Large"] });
  expect(await evaluate("[document.all.name.value, gift.checked, size.value]")).toEqual(["Bob", true, "Large"]);
});

test("keys, the pointer, dialogs and uploads work", async () => {
  await open();
  await mcp.call("browser_type", { target: "#name", text: "Ann", slowly: true });
  await mcp.call("browser_press_key", { key: "Backspace" });
  expect(await mcp.call("browser_evaluate", { target: "#name", function: "(field) => field.value" })).toBe('"An"');
  expect(await mcp.call("browser_hover", { target: "#tip" })).toContain("Hovered");
  expect(await mcp.call("browser_drag", { startTarget: "#card", endTarget: "#bin" })).toContain("Dropped");
  await mcp.call("browser_click", { target: "#ask" });
  expect(await mcp.call("browser_handle_dialog", { accept: true, promptText: "so" })).toContain("Answer so");
  await mcp.call("browser_click", { target: "#file" });
  await mcp.call("browser_file_upload", { paths: [pincer.file("note.txt", "a note")] });
  await mcp.call("browser_wait_for", { text: "Got a note" });
  await mcp.call("browser_resize", { width: 640, height: 480 });
  expect(await evaluate("innerWidth")).toBe(640);
  expect(await mcp.call("browser_console_messages", { level: "info" })).toContain("Ready");
  expect(await mcp.call("browser_network_requests", { static: false })).toContain("/data.json => 200");
});

test("pictures come back as images, or go to the file that is named", async () => {
  await open();
  const [shot] = (await mcp.attempt("browser_take_screenshot", { type: "jpeg", scale: "css" })).images;
  expect(shot).toMatchObject({ mimeType: "image/jpeg", data: expect.stringMatching(/^\/9j\//) });
  expect((await mcp.attempt("browser_annotate_som")).images).toMatchObject([{ mimeType: "image/png" }]);
  await mcp.call("browser_record", { action: "start" });
  await mcp.call("browser_click", { target: "#save" });
  await mcp.call("browser_record", { action: "stop", filename: "out/run.gif" });
  await mcp.call("browser_snapshot", { filename: "out/page.md" });
  expect(await Bun.file(join(pincer.home.root, "out/run.gif")).text()).toStartWith("GIF89a");
  expect(await Bun.file(join(pincer.home.root, "out/page.md")).text()).toContain('button "Save"');
});

test("history and tabs are the client's own, and its tabs close when it leaves", async () => {
  await open();
  await open("/next");
  await mcp.call("browser_navigate_back");
  expect(await mcp.call("browser_get_content")).toContain("Order");
  await mcp.call("browser_navigate_forward");
  const openTabs = async () => (await pincer.json("browser", "status")).tabs;
  const before = await openTabs();
  {
    await using other = await new McpClient().connect(pincer, ["browser", "mcp"]);
    await other.call("browser_navigate", { url: site.url });
    await other.call("browser_tabs", { action: "new", url: `${site.url}/echo` });
    await other.call("browser_tabs", { action: "select", index: 0 });
    expect(await other.call("browser_get_url")).toBe(`${site.url}/`);
    expect(await openTabs()).toBe(before + 2);
  }
  await until(async () => (await openTabs()) === before);
  expect(await mcp.call("browser_get_url")).toBe(`${site.url}/next`);
  await mcp.call("browser_close");
  expect(await mcp.call("browser_tabs", { action: "list" })).toMatch(/^- 0: t\d+ \(current\) .*about:blank$/);
});

test("a script's result goes to the file that is named as JSON, with no note and no download in its place", async () => {
  await open();
  const script = `() => {
    Object.assign(document.createElement("a"), { href: "data:,x", download: "x.txt" }).click();
    window.open("about:blank");
    const order = { lines: [1] };
    order.self = order;
    return new Promise((resolve) => setTimeout(resolve, 500, order));
  }`;
  await mcp.call("browser_evaluate", { function: script, filename: "out/order.json" });
  const saved = await Bun.file(join(pincer.home.root, "out/order.json")).text();
  expect(saved).toBe(JSON.stringify({ lines: [1], self: "[Circular]" }, null, 2));
  await mcp.call("browser_close");
});

test("the pointer goes to points of the viewport", async () => {
  await open();
  await evaluate("(window.ups = [], onmouseup = ({ x, y }) => ups.push([x, y]), 0)");
  await mcp.call("browser_mouse_click_xy", { x: 3, y: 4 });
  await mcp.call("browser_mouse_drag_xy", { startX: 2, startY: 2, endX: 5, endY: 300 });
  expect((await evaluate("ups")).join(" ")).toBe("3,4 5,300");
});

test.each([
  ["browser_fly", {}, 'no tool "browser_fly"'],
  ["browser_click", {}, "required"],
  ["browser_click", { target: "e9999" }, "e9999"],
  ["browser_resize", { width: "wide", height: 1 }, "width"],
  ["browser_navigate", { url: "file:///nowhere" }, "only http and https"],
  ["browser_ai_browse", { goal: "Save" }, "model"],
])("%s with %j is an error that names the cause, and the next call works", async (name, args, words) => {
  await open();
  expect(await mcp.attempt(name, args)).toMatchObject({ isError: true, text: expect.stringContaining(words) });
  expect(await mcp.call("browser_snapshot")).toContain("Order");
});

test("a gateway that left is started again, and one that took its place is used", async () => {
  await pincer.json("stop");
  expect(await open()).toContain("Order");
  await pincer.serve();
  expect(await open("/next")).toContain("The next page");
  expect(pincer.address.passive).toBe(false);
});

test("a call that the gateway died in is reported, and never repeated", async () => {
  await open();
  const saves = site.saves;
  const script = "() => fetch('/save').then(() => new Promise(() => {}))";
  const call = mcp.attempt("browser_evaluate", { function: script });
  await until(() => site.saves > saves);
  process.kill(pincer.address.pid, "SIGKILL");
  expect(await call).toMatchObject({ isError: true, text: expect.stringContaining("may or may not") });
  expect(await open()).toContain("Order");
  expect(site.saves).toBe(saves + 1);
});
