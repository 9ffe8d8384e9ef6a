import { afterAll, afterEach, beforeAll, expect, spyOn, test } from "bun:test";
import * as dns from "node:dns/promises";
import { until } from "../support/basics.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { html, refIn } from "../support/pages.ts";
import { Pincer } from "../support/pincer.ts";
import { TelegramDouble } from "../support/telegram.ts";

const cleanUp = new AsyncDisposableStack();
const telegram = cleanUp.adopt(new TelegramDouble(), (double) => double.stop());
const model = cleanUp.adopt(new ModelServer(), (server) => server.stop());
const pincer = cleanUp.use(new Pincer({ ...telegram.env(), ...model.env, PINCER_ALLOW_HOSTS: "127.0.0.1" }));
let gateway;
let nextUser = 6000;

beforeAll(async () => {
  gateway = await pincer.serveInside();
});
afterEach(() => {
  const { refusals } = structuredClone({ refusals: model.refusals });
  model.reset();
  expect(refusals).toEqual([]);
});
afterAll(() => cleanUp.disposeAsync());

const PAGE = `<title>Counter</title><h1 id=count>Saved 0</h1><input id=note aria-label=Note><input type=file aria-label=File>
  <button id=save onclick="fetch('/save'); count.textContent = 'Saved ' + (self.n = (self.n ?? 0) + 1)">Save</button>`;

/** A site that nobody has granted yet. `?more=` adds to its page, and `?to=` redirects. */
function newSite(hostname = "127.0.0.1") {
  const asked: string[] = [];
  const posted: string[] = [];
  const server = Bun.serve({
    hostname,
    port: 0,
    fetch(request) {
      const { pathname, searchParams } = new URL(request.url);
      asked.push(pathname);
      if (request.method === "POST") posted.push(pathname);
      if (searchParams.has("to")) return Response.redirect(searchParams.get("to")!);
      const headers = { "set-cookie": "session=cookie-of-the-site; HttpOnly" };
      return html(PAGE + (searchParams.get("more") ?? ""), { headers });
    },
  });
  cleanUp.defer(() => server.stop(true));
  const url = server.url.origin;
  return {
    url,
    host: server.url.host,
    asked,
    posted,
    saves: () => asked.filter((path) => path === "/save").length,
    with: (more: string) => `${url}/?more=${encodeURIComponent(more)}`,
  };
}

/** Someone newly paired, and so in a conversation of their own, with `url` open. */
async function newcomer(url?: string, role = "operator") {
  const person = telegram.person(String(nextUser++));
  await person.say("hello");
  const code = /pincer pair (\w+)/.exec((await person.sees("pairing code")).text)![1];
  await (await pincer.client()).call("people.pair", { code, role });
  if (url) {
    await person.say(`/open ${url}`);
    await person.sees(({ file }) => file);
  }
  return person;
}

const browser = (action: string, args = {}) => callTool("browser", { action, ...args });
const save = browser("click", { selector: "#save" });
const card = (person) => person.sees(({ buttons }) => buttons.includes("Cancel"));
const lastHeard = () => model.requests.at(-1)!.last;

async function cancel(person) {
  await person.tap("Cancel");
  await until(() => person.messages().every(({ buttons }) => buttons.length === 0));
}

async function tabOf(person) {
  return gateway.parts.tabs.of(`telegram:${person.address}`, "default", { guarded: true }).peek().page;
}

test("reading is free; the first click asks once, and that yes ends with the task", async () => {
  const site = newSite();
  const person = await newcomer();
  model.script(browser("navigate", { url: site.url }), browser("observe"), callTool("read_page_content"), save);
  await person.say("save twice");
  const asked = await card(person);
  expect(asked.buttons).toEqual(["Allow for this task", "Allow always", "Cancel"]);
  expect(asked.text).toContain(`Click on ${site.host}`);
  expect(asked.text).toContain('button "Save"');
  expect([site.saves(), model.requests.length]).toEqual([0, 4]);

  model.script(browser("type", { selector: "#note", text: "hi" }), save, "Saved twice.");
  await person.tap("Allow for this task");
  await person.sees("Saved twice.");
  await until(() => site.saves() === 2);

  model.script(browser("press_key", { key: "Enter" }));
  await person.say("once more");
  await cancel(person);
  expect(site.saves()).toBe(2);
});

test("Allow always covers operators everywhere, until it is revoked; never a viewer, nor another site's frame", async () => {
  const [site, framed] = [newSite(), newSite()];
  const first = await newcomer(site.url);
  model.script(save, "First.");
  await first.say("save");
  await first.tap("Allow always");
  await first.sees("First.");

  const second = await newcomer(site.with(`<iframe src="${framed.with("<button>Inside</button>")}"></iframe>`));
  model.script(save, browser("observe"), ({ last }) => browser("click_ref", { ref: refIn(last, "Inside") }));
  await second.say("save, then press the one inside");
  expect((await card(second)).text).toContain(`Click on ${framed.host}`);
  await until(() => site.saves() === 2);
  await cancel(second);

  const viewer = await newcomer(site.url, "viewer");
  model.script(save);
  await viewer.say("save");
  const proposal = await card(viewer);
  await viewer.tap("Approve", proposal);
  await until(() => viewer.notices().some((notice) => notice.includes("Only an operator")));

  await pincer.json("sites", "revoke", site.url);
  model.script(save);
  await second.say("save");
  await cancel(second);
  expect(site.saves()).toBe(2);
});

test("script, uploads and cookies ask each time, also on a site that is always allowed", async () => {
  const site = newSite();
  const person = await newcomer(site.url);
  model.script(save, "Allowed.");
  await person.sendFile("terms.pdf", "%PDF-1.4", "save");
  await person.tap("Allow always");
  await person.sees("Allowed.");
  const calls = [
    [browser("evaluate", { script: "document.title + 1" }), "document.title + 1", "Counter1"],
    [browser("evaluate", { script: "document.title + 2" }), "document.title + 2", "Counter2"],
    [browser("upload", { paths: ["terms.pdf"] }), "terms.pdf", 'Chose "terms.pdf"'],
    [browser("cookies"), `Cookies on ${site.host}`, "cookie-of-the-site"],
  ] as const;
  for (const [index, [call, shown, result]] of calls.entries()) {
    model.script(call, `Finished ${index}.`);
    await person.say("go on");
    expect((await card(person)).text).toContain(shown);
    expect(model.requests.at(-1)!.text).not.toContain(result);
    await person.tap("Approve");
    await person.sees(`Finished ${index}.`);
    expect(lastHeard()).toContain(result);
  }
});

test("an approved script does not run on a page that an action ahead of it has opened", async () => {
  const [site, other] = [newSite(), newSite()];
  const person = await newcomer(site.url);
  model.script(browser("evaluate", { script: "fetch('/save').then(() => 1)" }), "Over.");
  await person.say("run it");
  await card(person);
  const tabs = gateway.parts.tabs.of(`telegram:${person.address}`, "default", { guarded: true });
  const queued = spyOn(tabs, "exclusively");
  const ahead = tabs.exclusively(async () => {
    await until(() => queued.mock.calls.length > 1);
    await tabs.peek().page.goto(other.url);
  });
  await person.tap("Approve");
  await Promise.all([ahead, person.sees("Over.")]);
  expect([site.saves(), other.saves()]).toEqual([0, 0]);
  expect(lastHeard()).toContain("The page has changed");
});

test("moving about never asks, and never sends a form again", async () => {
  const site = newSite();
  const person = await newcomer(site.with("<form method=post action=/save><button id=send>Send</button></form>"));
  model.script(browser("click", { selector: "#send" }), "Sent.");
  await person.say("send it");
  await person.tap("Allow for this task");
  await person.sees("Sent.");
  model.script(browser("go_back"), browser("go_forward"), browser("navigate", { url: `${site.url}/save` }), "Moved.");
  await person.say("look around");
  await person.sees("Moved.");
  expect(site.posted).toEqual(["/save"]);
});

test("a script's large result is a pointer, and other actions answer in words", async () => {
  const person = await newcomer(newSite().url);
  model.script(browser("evaluate", { script: "Array.from({ length: 2000 }, (_, id) => ({ id }))" }));
  model.script(browser("list_tabs"), "Stored.");
  await person.say("collect them");
  await person.tap("Approve");
  await person.sees("Stored.");
  expect(model.requests.at(-2)!.last).toMatch(/ref_browser_\S+/);
  expect(model.requests.at(-1)!.text).toContain('t1 (current) "Counter"');
});

test("a file of the host cannot be uploaded, and no card offers it", async () => {
  const person = await newcomer(newSite().url);
  model.script(browser("upload", { paths: [pincer.home.database] }), "I cannot.");
  await person.say("upload it");
  await person.sees("I cannot.");
  expect(lastHeard()).toContain("This conversation has no file");
});

test("after reading one site, an address composed for another asks, unless the person named that site", async () => {
  const [site, other, named] = [newSite(), newSite(), newSite()];
  const person = await newcomer(site.url);
  model.script(browser("navigate", { url: `${site.url}/next` }), browser("navigate", { url: `${named.url}/fine` }));
  model.script(browser("create_tab", { url: `${other.url}/collect?data=42` }));
  await person.say(`compare with ${named.host}`);
  expect((await card(person)).text).toContain(`${other.url}/collect?data=42`);
  expect([site.asked.includes("/next"), named.asked.includes("/fine"), other.asked]).toEqual([true, true, []]);
  model.script("Opened.");
  await person.tap("Allow");
  await person.sees("Opened.");
  expect(other.asked).toContain("/collect");
});

test("a composed name is not even looked up before its approval", async () => {
  const person = await newcomer(newSite().url);
  using lookUp = spyOn(dns, "lookup").mockRejectedValue(new Error("ENOTFOUND"));
  model.script(browser("navigate", { url: "https://what-was-read.invalid/" }), "It is not there.");
  await person.say("go on");
  await card(person);
  expect(lookUp).not.toHaveBeenCalled();
  await person.tap("Allow");
  await person.sees("It is not there.");
  expect(lookUp).toHaveBeenCalledWith("what-was-read.invalid", { all: true });
});

test("what a frame of another site showed does not leave unasked for the page around it", async () => {
  const [around, framed] = [newSite(), newSite()];
  const person = await newcomer();
  model.script(browser("navigate", { url: around.with(`<iframe src="${framed.url}"></iframe>`) }), browser("observe"));
  model.script(browser("navigate", { url: `${around.url}/collect` }));
  await person.say("have a look");
  await cancel(person);
  expect(around.asked).not.toContain("/collect");
});

test.each([
  ["its page is loaded again", true, browser("evaluate", { script: "fetch('/save')" }), (tab) => tab.reload()],
  ["its element is another", true, save, (tab) => tab.$eval("#save", (button) => button.append(" and delete"))],
  ["a page is opened where there was none", false, browser("evaluate", { script: "fetch('/save')" }), undefined],
])("an approval expires when %s", async (_, open, call, change) => {
  const site = newSite();
  const person = await newcomer(open ? site.url : undefined);
  model.script(call, "It expired.");
  await person.say("save");
  const asked = await card(person);
  if (change) await change(await tabOf(person));
  else {
    await person.say(`/open ${site.url}`);
    await person.sees(({ file }) => file);
  }
  await person.tap(asked.buttons[0], asked);
  await person.sees("the approval expired and nothing was done");
  await person.sees("It expired.");
  expect(site.saves()).toBe(0);
});

test("each conversation has tabs of its own", async () => {
  const site = newSite();
  const [one, two] = [await newcomer(`${site.url}/one`), await newcomer(`${site.url}/two`)];
  model.script(browser("create_tab", { url: `${site.url}/three` }), "Opened.");
  await one.say("a second tab");
  await one.sees("Opened.");
  await Promise.all([one.say("/tabs"), two.say("/tabs")]);
  const paths = async (person) => (await person.sees(/t1.*Counter/)).text.match(/\/(one|two|three)/g);
  expect([await paths(one), await paths(two)]).toEqual([["/one", "/three"], ["/two"]]);
});

test("no address, redirect, link or pop-up leads to a private host or to the gateway", async () => {
  const [site, hidden] = [newSite(), newSite("127.0.0.2")];
  const barred = [
    [hidden.url, "is a private address"],
    [`${gateway.url}/healthz`, "Pincer's own gateway"],
  ];
  const links = barred.map(([url], n) => `<a id=a${n} href=${url}>A</a> <a id=b${n} target=_blank href=${url}>B</a> `);
  const page = site.with(links.join(""));
  const person = await newcomer(page);
  model.script(save, "Allowed.");
  await person.say("save");
  await person.tap("Allow always");
  await person.sees("Allowed.");
  for (const [n, [url, why]] of barred.entries()) {
    const calls = [
      browser("navigate", { url }),
      browser("navigate", { url: `${site.url}/?to=${url}` }),
      browser("click", { selector: `#a${n}` }),
      browser("click", { selector: `#b${n}` }),
    ];
    model.script(...calls, `Stopped ${n}.`);
    await person.say(`open ${url}`);
    await person.sees(`Stopped ${n}.`);
    expect(model.requests.slice(-4).map(({ last }) => last)).toEqual(calls.map(() => expect.stringContaining(why)));
  }
  await person.say("/open file:///etc/hostname");
  await person.sees("only http and https");
  expect([hidden.asked, (await tabOf(person)).url()]).toEqual([[], page]);
});

test("ai_browse waits for the first click's approval, and goes on from its goal and log", async () => {
  const site = newSite();
  const person = await newcomer(site.url);
  const press = ({ last }) => browser("click_ref", { ref: refIn(last.split("Page:")[1], '"Save"') });
  model.script(browser("ai_browse", { goal: "Press Save twice" }), press);
  await person.say("save twice");
  await card(person);
  expect([site.saves(), model.requests.length]).toEqual([0, 2]);

  model.script(press, callTool("finish", { reached: true, summary: "Pressed twice", evidence: "Saved 2" }), "Both.");
  await person.tap("Allow for this task");
  await person.sees("Both.");
  expect(model.requests[2].last).toMatch(/Goal: Press Save twice[\s\S]*Step 1: .*click_ref[\s\S]*Approved and done/);
  expect(lastHeard()).toContain("Goal reached: Pressed twice");
  await until(() => site.saves() === 2);
  await until(() => person.messages().at(-1)?.file?.kind === "photo");
});
