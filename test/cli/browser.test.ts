import { afterAll, beforeAll, expect, test } from "bun:test";
import { join } from "node:path";
import { startFormSite } from "../support/form-site.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { refIn } from "../support/pages.ts";
import { Pincer } from "../support/pincer.ts";

const site = startFormSite();
const model = new ModelServer();
const pincer = new Pincer(model.env);
beforeAll(() => pincer.json("browser", "start"));
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  site.stop();
  model.stop();
});

async function browser(...args: string[]) {
  const { out, err, code } = await pincer.run("browser", ...args);
  if (code !== 0) throw new Error(`browser ${args.join(" ")} ended with ${code}: ${err}`);
  return out.trim();
}
const json = (...args: string[]) => pincer.json("browser", ...args);
const evaluate = (script: string) => json("evaluate", script);
const file = (name: string) => Bun.file(join(pincer.home.root, name));
const start = async (name: string, bytes: number) => Buffer.from(await file(name).bytes()).toString("latin1", 0, bytes);

test("a page is opened, read, left and come back to", async () => {
  expect(await browser("navigate", site.url)).toContain('button "Save" [ref=');
  expect(await browser("content")).toContain("Order");
  expect(await json("table")).toMatchObject([{ SKU: "A-1" }, { SKU: "A-2" }]);
  expect(await browser("snapshot", "--search", "Gift")).toContain("checkbox");
  await browser("click", "#next");
  expect(await browser("url")).toBe(`${site.url}/next`);
  await browser("back");
  expect(await json("url")).toEqual({ url: `${site.url}/` });
  expect(await browser("forward")).toContain("The next page");
});

test("an element is named by its ref, with or without @, by its number or by a selector", async () => {
  const page = await browser("open", site.url);
  const save = refIn(page, '"Save"');
  for (const target of [save, `@${save}`, save.slice(1), "#save"]) {
    await browser("fill", refIn(page, '"Name"'), "Ann", "by", target);
    expect(await browser("click", target)).toContain(`Saved Ann by ${target}`);
  }
});

test("every kind of input reaches the page", async () => {
  await browser("navigate", site.url);
  await browser("type", "#name", "Bob");
  await browser("press", "Backspace");
  await browser("select", "#size", "Large");
  expect(await evaluate("['name', 'size'].map((id) => document.getElementById(id).value)")).toEqual(["Bo", "Large"]);
  expect(await browser("hover", "#tip")).toContain("Hovered");
  expect(await browser("click", "#tip", "--double")).toContain("Twice");
  expect(await browser("drag", "#card", "#bin")).toContain("Dropped");
  expect(await browser("click", "#ask")).toContain("Why?");
  expect(await browser("dialog", "accept", "just", "because")).toContain("Answer just because");
  await browser("scroll", "down", "500");
  expect(await evaluate("scrollY")).toBe(500);
  expect(await browser("highlight", "#save")).toContain("Highlighted");
  expect(await browser("wait", "#save")).toContain("is there");
  expect(await browser("wait", "20")).toContain("Waited 0.02 s");
});

test("files come from and go to the caller's folder", async () => {
  await browser("navigate", site.url);
  pincer.file("note.txt", "a note");
  await browser("upload", "#file", "note.txt");
  await browser("wait", "--text", "Got a note");
  await browser("download", "#report", "saved/report.csv");
  expect(await file("saved/report.csv").text()).toBe("sku,stock\nA-1,5\n");
  expect((await json("screenshot", "page.png", "--full")).path).toBe(file("page.png").name);
  expect(await start("page.png", 4)).toBe("\x89PNG");
  await browser("screenshot", "#save", "button.jpg");
  expect(await start("button.jpg", 2)).toBe("\xff\xd8");
  expect(await Bun.file((await json("screenshot")).path).exists()).toBe(true);
  expect((await json("annotate", "marks.png")).data.length).toBeGreaterThan(5);
  expect(await start("marks.png", 4)).toBe("\x89PNG");
  await browser("pdf", "saved");
  expect(await start("saved/page.pdf", 4)).toBe("%PDF");
});

test("a recording and a trace are saved where they are wanted", async () => {
  await browser("navigate", site.url);
  await browser("record", "start");
  await browser("click", "#save");
  expect(await browser("record", "stop", "run.gif")).toContain("frames");
  expect(await start("run.gif", 6)).toBe("GIF89a");
  await browser("trace", "start");
  await browser("trace", "stop", "trace.json");
  expect((await file("trace.json").json()).traceEvents.length).toBeGreaterThan(0);
});

test("tabs are made, listed, switched and closed", async () => {
  await browser("navigate", site.url);
  const { id } = await json("tab-create", `${site.url}/next`);
  const tabs = await json("tabs");
  expect(tabs).toMatchObject([{ current: false }, { id, current: true }]);
  await browser("tab-switch", tabs[0].id);
  expect(await browser("url")).toBe(`${site.url}/`);
  expect(await json("tab-close", id)).toHaveLength(1);
});

test("the console, errors, requests and replies of a page can be read", async () => {
  await browser("navigate", site.url);
  await evaluate("fetch('/data.json').then((reply) => reply.text())");
  expect(await browser("console")).toContain("Ready");
  expect(await browser("errors")).toContain("Broken widget");
  expect(await json("requests", "--filter", "data")).toContainEqual(expect.objectContaining({ status: 200 }));
  expect(await browser("response-body", "data.json")).toBe('{"stock":5}');
});

test("cookies and storage are set, read and cleared", async () => {
  await browser("navigate", site.url);
  await browser("cookies", "set", "here", "1");
  await browser("cookies", "set", "there", "2", "--url", "http://localhost/");
  await browser("cookies", "clear", "--url", "http://localhost/");
  expect(await json("cookies", "--url", "http://localhost/")).toEqual([]);
  expect(await json("cookies")).toMatchObject([{ name: "here", value: "1" }]);
  await browser("storage", "set", "theme", "dark");
  await browser("storage", "session", "set", "step", "2");
  expect(await browser("storage", "get", "theme")).toBe("dark");
  await browser("storage", "clear");
  expect(await evaluate("[localStorage.length, sessionStorage.step]")).toEqual([0, "2"]);
});

test("each setting holds in its tab", async () => {
  await browser("tab-create", site.url);
  await browser("resize", "700", "500");
  await browser("set", "geo", "-33.9", "151.2");
  await browser("set", "media", "dark");
  await browser("set", "timezone", "Asia/Tokyo");
  await browser("set", "locale", "de-DE");
  const facts = `Promise.all([innerWidth, matchMedia("(prefers-color-scheme: dark)").matches, new Date(0).getHours(),
    (1.5).toLocaleString(), new Promise((ok, no) => navigator.geolocation.getCurrentPosition((p) => ok(p.coords.latitude), no))])`;
  expect(await evaluate(facts)).toEqual([700, true, 9, "1,5", -33.9]);
  await browser("set", "device", "iPhone", "15");
  await browser("set", "headers", '{"X-Shop":"north"}');
  expect(await browser("navigate", `${site.url}/echo`).then(() => browser("content"))).toMatch(
    /(?=.*iPhone)(?=.*"x-shop":"north")/s,
  );
  await browser("set", "credentials", "ann", "secret");
  expect(await browser("navigate", `${site.url}/private`)).toContain("Welcome, Ann");
  await browser("set", "offline", "on");
  expect(await evaluate("fetch('/data.json').then(() => 'online', () => 'offline')")).toBe("offline");
  await browser("tab-close");
});

test("browse works towards a goal without asking, uploads only what the goal names, and fails if it is not reached", async () => {
  await browser("navigate", site.url);
  const step = (args: object) => callTool("browser", args);
  model.script(
    step({ action: "upload", paths: ["token"] }),
    step({ action: "type", selector: "#name", text: "Cy" }),
    step({ action: "click", selector: "#save" }),
    callTool("finish", { reached: true, summary: "Saved", evidence: "Saved Cy" }),
    callTool("finish", { reached: false, summary: "There is no such button" }),
  );
  expect(await browser("browse", "save", "the name Cy")).toMatch(/^Goal reached.*Only a file that the goal names/s);
  expect(model.requests[0].last).toContain("Goal: save the name Cy");
  expect(await pincer.run("browser", "browse", "fly")).toMatchObject({
    code: 1,
    err: expect.stringContaining("no such button"),
  });
});

test.each([
  [["click"], 2, "Write it as: pincer browser click <ref>"],
  [["fill", "#name"], 2, "The text is missing"],
  [["url", "more"], 2, "one argument too many"],
  [["klick", "e1"], 2, "unknown command"],
  [["resize", "wide", "5"], 2, "width"],
  [["navigate", "file:///nowhere"], 2, "only http and https"],
  [["upload", "missing.txt"], 2, "There is no file"],
  [["screenshot", "gateway.json/page.png"], 2, "cannot be written"],
  [["url", "--profile", "nobody"], 2, 'no profile "nobody"'],
  [["evaluate", "throw new Error('Oops')"], 1, "Oops"],
  [["wait", "--text", "Never", "--time", "0.1"], 1, "did not show"],
])("%j ends with %d, says why, and prints one JSON value", async (args, status, words) => {
  const { code, out, err } = await pincer.run("browser", ...args, "--json");
  expect(err).toContain(words);
  expect(JSON.parse(out).error).toContain(words);
  expect(code).toBe(status);
});
