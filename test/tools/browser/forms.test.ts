import { expect, test } from "bun:test";
import { join } from "node:path";
import { ROOT } from "../../support/basics.ts";
import { html, refIn } from "../../support/pages.ts";
import { inEachMode } from "../../support/pages-in-modes.ts";

const { outputs } = await Bun.build({
  entrypoints: [join(ROOT, "test/support/react-form.js")],
  define: { "process.env.NODE_ENV": '"production"' },
});

inEachMode((pages) => {
  test("typing replaces a field's value with any text, through trusted events", async () => {
    const snapshot = await pages.open(
      `<textarea id="f" aria-label="Note" oninput="trusted = event.isTrusted">old</textarea>`,
    );
    const text = 'Größe <b>"L"</b> 🎒\n第二行';
    expect(await pages.text("type", { selector: "#f", text })).toContain(JSON.stringify(text));
    expect(await pages.value("[f.value, trusted]")).toEqual([text, true]);
    await pages.text("fill_ref", { ref: refIn(snapshot, "Note"), text: "" });
    expect(await pages.value("f.value")).toBe("");
  });

  test("React's state follows every kind of field", async () => {
    await pages.open(
      `<main></main><script type="module" src="${pages.serve(() => new Response(outputs[0]))}"></script>`,
    );
    const texts = { "#name": "Trail pack", "#size": "L", "#day": "2027-02-17", "#active": "true" };
    await pages.text("fill_form", { fields: Object.entries(texts).map(([ref, text]) => ({ ref, text })) });
    const state = JSON.parse(await pages.value("state.textContent"));
    expect(state).toEqual({ name: "Trail pack", size: "L", day: "2027-02-17", active: true });
  });

  test("a rich-text field is replaced through the input events that editors listen to", async () => {
    const snapshot =
      await pages.open(`<div id="f" contenteditable aria-label="Body"><p>Old <b>words</b></p><p>More</p></div>
      <script>f.addEventListener("beforeinput", (event) => (window.kind ??= event.inputType))</script>`);
    await pages.text("fill_ref", { ref: refIn(snapshot, "Body"), text: "One\nTwo" });
    expect(await pages.value("[f.innerText.split(/\\n+/), kind]")).toEqual([["One", "Two"], "insertText"]);
  });

  test("a rich-text field that is a whole frame takes text", async () => {
    await pages.open(`<iframe srcdoc="<body aria-label=Body>Old<script>document.designMode = 'on'</script>"></iframe>`);
    await pages.text("wait_for", { text: "Old" });
    await pages.text("fill_ref", { ref: refIn(await pages.text("observe"), "Body"), text: "New" });
    expect(await pages.value("frames[0].document.body.innerText")).toBe("New");
  });

  test("slow typing presses each key", async () => {
    await pages.open(`<input id="f" value="old" onkeydown="(window.keys ??= []).push(event.key)">`);
    await pages.text("type", { selector: "#f", text: "Ab1", slowly: true });
    expect(await pages.value("[f.value, keys]")).toEqual(["Ab1", ["A", "b", "1"]]);
  });

  test("submit sends the form, and the result is the next page", async () => {
    const action = pages.serve(async (request) => html(`<h1>Found ${(await request.formData()).get("q")}</h1>`));
    await pages.open(`<form method="post" action="${action}"><input name="q"></form>`);
    expect(await pages.text("type", { selector: "input", text: "tents", submit: true })).toContain("Found tents");
  });

  test("a password shows in no result and on no card, even once the page reveals it", async () => {
    await pages.open(`<input id="f" type="password"><button onclick="f.type = 'text'">Show</button>`);
    const call = { selector: "#f", text: "hunter2" };
    const shown = [
      await pages.describe("type", call),
      await pages.text("type", call),
      await pages.text("click", { selector: "button" }),
      await pages.text("get_content"),
    ];
    expect(JSON.stringify(shown)).not.toContain("hunter2");
    expect(await pages.value("f.value")).toBe("hunter2");
  });

  test("a checkbox is set, not toggled", async () => {
    await pages.open(`<label><input id="f" type="checkbox"> Active</label>`);
    for (const text of ["true", "true", "false"]) {
      await pages.text("type", { selector: "#f", text });
      expect(await pages.value("String(f.checked)")).toBe(text);
    }
  });

  test("a toggle that does not take its value is an error, not a success", async () => {
    await pages.hasty.open(`<input id="a" type="radio" checked><input id="b" type="checkbox" onclick="return false">`);
    expect(await pages.hasty.error("type", { selector: "#a", text: "false" })).toContain("another");
    expect(await pages.hasty.error("type", { selector: "#b", text: "true" })).toContain("is still unchecked");
  });

  test("options are picked by label or value, and a wrong one lists the right ones", async () => {
    await pages.open(`<select id="one"><option value="s">Small<option value="l">Large<option disabled>Huge</select>
      <select id="many" multiple><option>Red<option>Green<option>Blue</select>`);
    expect(await pages.text("select_option", { ref: "#one", values: "l" })).toContain('Picked "Large"');
    await pages.text("select_option", { ref: "#many", values: ["red", "Blue"] });
    expect(await pages.value("[one.value, [...many.selectedOptions].map((o) => o.label)]")).toEqual([
      "l",
      ["Red", "Blue"],
    ]);
    expect(await pages.error("select_option", { ref: "#one", values: ["Huge"] })).toContain("Small | Large");
    expect(await pages.error("select_option", { ref: "#one", values: ["s", "l"] })).toContain("one option only");
  });

  test.each([
    ['<input type="number" value="1">', "many", "takes a number"],
    ['<input type="date" value="2027-01-01">', "17/02/2027", "Write it like 2027-02-17"],
    ['<input readonly value="1">', "2", "is read-only"],
    ['<input disabled value="1">', "2", "is disabled"],
    ['<input type="submit" value="1">', "2", "is not a text field"],
    ['<input type="checkbox">', "maybe", "takes true or false"],
  ])("%s refuses %j and keeps its value", async (field, text, why) => {
    const { hasty } = pages;
    await hasty.open(field);
    expect(await hasty.error("type", { selector: "input", text })).toContain(why);
    expect(
      await hasty.value("[...document.querySelectorAll('input')].every((f) => f.value === (f.defaultValue || 'on'))"),
    ).toBe(true);
  });

  test("fill_form touches nothing if a field is missing, and says how far it got if one refuses", async () => {
    const { hasty } = pages;
    await hasty.open(`<input id="a"><input id="b" readonly>`);
    const fill = (second: string) =>
      hasty.error("fill_form", { fields: ["#a", second].map((ref) => ({ ref, text: "x" })) });
    expect(await fill("#none")).toContain("Nothing matches");
    expect(await hasty.value("a.value")).toBe("");
    expect(await fill("#b")).toStartWith("1 of 2 fields were filled.");
  });

  test("keys and chords go to the focus or to a given element", async () => {
    await pages.open(`<input id="a" value="old"><input id="b">`);
    await pages.text("press_key", { key: "ControlOrMeta+a", ref: "#a" });
    for (const key of ["x", "+", "Shift+y", "tab", "é"]) await pages.text("press_key", { key });
    expect(await pages.error("press_key", { key: "Control+Whatever" })).toContain("There is no key");
    await pages.text("press_key", { key: "z" });
    expect(await pages.value("[a.value, b.value]")).toEqual(["x+Y", "éz"]);
  });
});
