import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { refIn, type TestPages, testPages } from "../../support/pages.ts";

const NOTE = `<script>const heard = []; const note = (what) => heard.push(what)</script>`;
const GAP = `<div style="height: 2500px"></div>`;
let pages: TestPages;

beforeAll(async () => {
  pages = await testPages();
}, 120_000);
afterAll(() => pages.close(), 60_000);

const lines = (snapshot: string) =>
  snapshot
    .replace(/ref=e\d+/g, "ref")
    .split("\n")
    .slice(1);
const heard = () => pages.value("heard");

describe("a field that does not keep what is typed", () => {
  const CENTS = "this.value = (this.value.replace(/\\D/g, '') / 100).toFixed(2)";

  test.each([
    [`<input id="it" maxlength="4">`, "Lantern", "Lant"],
    [`<input id="it" oninput="${CENTS}">`, "25", "0.25"],
    [`<input id="it" oninput="setTimeout(() => (this.value = 'OLD'))">`, "new", "OLD"],
    [`<textarea id="it" onbeforeinput="return false">Kept</textarea>`, "new", "Kept"],
    [`<div id="it" contenteditable oninput="this.textContent = 'Reset'">x</div>`, "new", "Reset"],
    [`<input id="it" type="date" onchange="this.value = '2027-01-04'">`, "2027-01-02", "2027-01-04"],
    [`<select id="it" onchange="this.selectedIndex = 0"><option>Draft<option>Live</select>`, "Live", "Draft"],
  ])("%s says what it holds", async (field, text, held) => {
    await pages.open(field);
    const result = await pages.text("type", { selector: "#it", text });
    expect(result).toContain(`holds "${held}"`);
    expect(result).not.toContain("Filled");
  });

  test.each([
    [`<textarea id="it"></textarea>`, "one\r\ntwo"],
    [`<div id="it" contenteditable>x</div>`, "one\ntwo  three"],
    [`<input id="it" value="x">`, ""],
    [`<input id="it" type="color">`, "#FF8800"],
    [`<select id="it"><option>Draft<option value="2">Live</select>`, "2"],
  ])("%s is simply filled", async (field, text) => {
    await pages.open(field);
    expect(await pages.text("type", { selector: "#it", text })).toStartWith("Filled");
  });

  test("its form is not sent", async () => {
    await pages.open(`${NOTE}<form onsubmit="note(it.value); return false"><input id="it" oninput="${CENTS}"></form>`);
    expect(await pages.text("type", { selector: "#it", text: "25", submit: true })).toContain("Enter was not pressed");
    await pages.text("type", { selector: "#it", text: "25.00", submit: true });
    expect(await heard()).toEqual(["25.00"]);
  });

  test("a password is not shown, and a field that changes when it is left is found out", async () => {
    await pages.open(`<input id="a" onblur="${CENTS}"><input id="b" type="password" maxlength="6">`);
    const fields = [
      { ref: "#a", text: "25" },
      { ref: "#b", text: "hunter2222" },
    ];
    const result = await pages.text("fill_form", { fields });
    expect(result).toMatch(/holds "0.25".*6 characters/s);
    expect(result).not.toContain("hunter");
  });
});

test.each([
  `<label><input type="checkbox" style="display: none" checked> Gift</label>`,
  `<input id="g" type="checkbox" hidden checked><label for="g" style="padding: 9px"></label><label for="g">Gift</label>`,
  `<div onclick="this.firstChild.checked ^= 1"><input type="checkbox" hidden checked>Gift</div>`,
])("a hidden checkbox shows its state and its change: %s", async (page) => {
  const snapshot = await pages.open(page);
  expect(snapshot).toMatch(/"Gift" \[ref=e\d+\] \[checked\]/);
  const ref = refIn(snapshot, "Gift");
  expect(await pages.text("click_ref", { ref })).toMatch(/New or changed:\n- \w+ "Gift" \[ref=e\d+\]$/);
  await pages.text("fill_ref", { ref, text: "true" });
  expect(await pages.value("document.querySelector('input').checked")).toBe(true);
});

test("a hidden radio button far off screen is seen to be unchecked", async () => {
  const radio = (name, more = "") => `<p><label><input type="radio" name="r" hidden ${more}>${name}</label></p>`;
  const snapshot = await pages.open(`${radio("Near")}${GAP}${radio("Far", "checked")}`);
  const result = await pages.text("click_ref", { ref: refIn(snapshot, "Near") });
  expect(lines(result).slice(1)).toEqual(['- radio "Near" [ref] [checked]', '- radio "Far" [ref]']);
});

test.each(["site", "otherSite"] as const)("a button in a frame with no doctype is clicked (%s)", async (site) => {
  const body = `${GAP}<button onclick="this.after('Done')">Go</button>`;
  const frame = pages.serve(() => new Response(body, { headers: { "content-type": "text/html" } }));
  await pages.open(`<iframe src="${pages[site]}${frame}"></iframe>`);
  expect(await pages.text("click", { selector: "button" })).toContain("Done");
});

describe("clickable things inside a clickable thing", () => {
  const span = (name) => `<span onclick="note('${name}'); event.stopPropagation()">${name}</span>`;

  test.each([
    `<div style="cursor: pointer">${span("Ship")} ${span("Refund")}</div>`,
    `<div style="cursor: pointer"><b>Ship</b> <b>Refund</b></div>
     <script>for (const b of document.querySelectorAll("b")) b.addEventListener("click", () => note(b.textContent))</script>`,
    `<div onclick="note(event.target.textContent)"><b style="cursor: pointer">Ship</b> <b style="cursor: pointer">Refund</b></div>`,
  ])("have a ref each: %s", async (page) => {
    const snapshot = await pages.open(NOTE + page);
    for (const name of ["Refund", "Ship"]) await pages.text("click_ref", { ref: refIn(snapshot, `"${name}"`) });
    expect(await heard()).toEqual(["Refund", "Ship"]);
  });

  test("do not take a click that is meant for the outer one, and are not listed twice", async () => {
    const snapshot =
      await pages.open(`${NOTE}<div onclick="note('row')" style="text-align: center">${span("Delete")}<br>Order 7</div>
      <div onclick="">${span("Only")}</div><div style="cursor: pointer">${span("A")} ${span("B")}</div>`);
    expect(lines(snapshot)).toEqual([
      '- clickable "Delete Order 7" [ref]',
      '  - clickable "Delete" [ref]',
      ...["Only", "A", "B"].map((name) => `- clickable "${name}" [ref]`),
    ]);
    await pages.text("click_ref", { ref: refIn(snapshot, "Order 7") });
    expect(await heard()).toEqual(["row"]);
  });
});

describe("dragging", () => {
  test.each([
    ["changes its words", "", "bin.textContent = 'Drop here'"],
    ["appears", "hidden", "bin.hidden = false"],
  ])("to a target that %s as the drag starts", async (_, attribute, onStart) => {
    await pages.open(`${NOTE}<p id="a" draggable="true" ondragstart="${onStart}">Pack</p>
      <p id="bin" ${attribute} ondragover="return false" ondrop="note('dropped')">Bin</p>`);
    await pages.text("drag", { ref: "#a", to: "#bin" });
    expect(await heard()).toEqual(["dropped"]);
  });

  const drawing = (script) => `${NOTE}<body style="margin: 0"><svg id="s" width="400" height="200">
    <circle id="dot" cx="20" cy="20" r="10"/><rect id="box" x="200" y="50" width="100" height="100" fill="none" stroke="red" stroke-width="3"/>
    </svg><script>${script}</script>`;

  test("into an unfilled shape ends in its middle, or on its outline if the shape itself listens", async () => {
    await pages.open(drawing("s.onmouseup = ({ x, y }) => note([x, y])"));
    await pages.text("drag", { ref: "#dot", to: "#box" });
    expect(await heard()).toEqual([[250, 100]]);
    await pages.open(drawing("box.addEventListener('pointerup', () => note('up')); box.onclick = () => note('click')"));
    await pages.text("drag", { ref: "#dot", to: "#box" });
    await pages.text("click", { selector: "#box" });
    expect(await heard()).toEqual(["up", "up", "click"]);
  });
});

test("an icon with no name gets a hint from its class or its picture", async () => {
  const snapshot =
    await pages.open(`<style>i, span, img, svg { display: inline-block; width: 16px; height: 16px }</style>
    <button class="btn p-2"><i class="fa fa-lg fa-trash-can"></i></button><span class="star" onclick=""></span>
    <a href="#"><img src="/img/print_24.png?v=3"></a><button><svg><use href="#icon-archive"/></svg></button>
    <span style="cursor: pointer; background: url(/forward.svg)"></span><span class='x"] [ref=e1] own' onclick=""></span>
    <button class="icon-save">Keep</button>`);
  expect(lines(snapshot)).toEqual([
    '- button [ref] [icon="trash can"]',
    '- clickable [ref] [icon="star"]',
    '- link [ref] [icon="print"]',
    '- button [ref] [icon="archive"]',
    '- clickable [ref] [icon="forward"]',
    '- clickable [ref] [icon="ref own"]',
    '- button "Keep" [ref]',
  ]);
  expect((await pages.describe("click", { selector: ".btn" })).fields[0]?.value).toContain("trash can");
});

describe("a point", () => {
  const CANVAS = `${NOTE}<canvas width="300" height="200" style="display: block"
    onmousedown="note([event.offsetX, event.offsetY])" onmouseup="note([event.offsetX, event.offsetY])"></canvas>`;

  test("of a canvas can be clicked and dragged to, also off screen", async () => {
    const snapshot = await pages.open(GAP + CANVAS);
    expect(lines(snapshot)).toEqual(["- canvas [ref] [size=300x200]"]);
    const ref = refIn(snapshot, "canvas");
    await pages.text("click_ref", { ref: `${ref}@20,30` });
    await pages.text("drag", { ref: `${ref}@5,6`, to: "canvas@280,190" });
    expect((await heard()).join(" ")).toBe("20,30 20,30 5,6 280,190");
    expect(await pages.error("click_ref", { ref: `${ref}@400,30` })).toContain("300x200");
  });

  test("of the viewport is described by what is really there, in whichever frame", async () => {
    const frame = pages.serve(
      `<body style="margin: 0"><canvas onclick="this.after(event.offsetX + ' by ' + event.offsetY)"></canvas>`,
    );
    await pages.open(`<body style="margin: 0"><a href="/away" style="display: block; height: 100px">Away</a>
      <iframe style="border: 0" height="300" src="${pages.otherSite}${frame}"></iframe>`);
    expect((await pages.describe("click", { selector: "10,10" })).opens).toBe(`${pages.site}/away`);
    expect((await pages.describe("click", { selector: "40,150" })).site).toBe(pages.otherSite);
    expect(await pages.text("click", { selector: "40,150" })).toContain("40 by 50");
    expect(await pages.error("click", { selector: "99999,5" })).toContain("outside the viewport");
  });

  test("of one element never presses another that its card does not name", async () => {
    await pages.hasty.open(`${NOTE}<main><button onclick="note('hit')">Delete</button><br><iframe></iframe></main>`);
    for (const selector of ["main@10,10", "main@50,80", "iframe@9,9"]) await pages.hasty.error("click", { selector });
    expect(await pages.hasty.value("heard")).toEqual([]);
  });
});
