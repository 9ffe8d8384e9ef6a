import { expect, test } from "bun:test";
import { refIn } from "../../support/pages.ts";
import { inEachMode } from "../../support/pages-in-modes.ts";

const NOTE = `<script>const heard = []; const note = (what) => heard.push(what)</script>`;
const GAP = `<div style="height: 2000px"></div>`;

inEachMode((pages) => {
  test("a click is made of real events, in a person's order", async () => {
    await pages.open(`${NOTE}<button>Go</button><script>
      for (const type of ["mouseover", "pointerdown", "mousedown", "focus", "mouseup", "click"])
        document.querySelector("button").addEventListener(type, (event) => event.isTrusted && note(type))</script>`);
    expect(await pages.text("click", { selector: "button" })).toBe(
      'Clicked button "Go".\nNothing on the page has changed.',
    );
    expect(await pages.value("heard")).toEqual(["mouseover", "pointerdown", "mousedown", "focus", "mouseup", "click"]);
  });

  test("e12, @e12 and 12 name the same element", async () => {
    const ref = refIn(await pages.open(`${NOTE}<button onclick="note(1)">Go</button>`), "Go");
    for (const name of [ref, `@${ref}`, ref.slice(1), Number(ref.slice(1))])
      await pages.text("click_ref", { ref: name });
    expect(await pages.value("heard.length")).toBe(4);
  });

  test("a click can be double, right, or with keys held", async () => {
    await pages.open(`${NOTE}<button ondblclick="note('double')" oncontextmenu="note('right'); return false"
      onclick="event.shiftKey && note('shift')">Go</button>`);
    for (const how of [{ doubleClick: true }, { button: "right" }, { modifiers: ["Shift"] }]) {
      await pages.text("click", { selector: "button", ...how });
    }
    expect(await pages.value("heard")).toEqual(["double", "right", "shift"]);
  });

  test.each([
    [
      "wraps over lines",
      `<p style="width: 40ch; font: 16px/3 monospace">${"x".repeat(34)} <a id="it" href="#">two words</a> and the rest`,
    ],
    [
      "lies under a sticky header",
      `<header style="position: fixed; top: 0; width: 100%; height: 70vh; background: tan"></header>
      ${GAP}<button id="it">Go</button>${GAP}<script>it.scrollIntoView()</script>`,
    ],
    [
      "lies between a sticky header and a sticky footer",
      `<header style="position: fixed; top: 0; width: 100%; height: 55vh"></header>
      <footer style="position: fixed; bottom: 0; width: 100%; height: 15vh"></footer>${GAP}<button id="it">Go</button>${GAP}`,
    ],
    ["is deep in a pane", `<div style="height: 99px; overflow: auto">${GAP}<button id="it">Go</button></div>`],
    ["scrolls smoothly", `<html style="scroll-behavior: smooth">${GAP}<button id="it">Go</button>`],
    [
      "has another control in its middle",
      `<div id="it" role="button" style="width: 300px; text-align: center"><button onclick="event.stopPropagation()">Delete</button></div>`,
    ],
    ["is hidden behind its label", `<input id="it" type="checkbox" hidden><label for="it">Agree</label>`],
    [
      "is disabled at first",
      `<button id="it" disabled>Go</button><script>setTimeout(() => (it.disabled = false), 400)</script>`,
    ],
    [
      "slides in",
      `<button id="it" style="position: relative">Go</button><script>it.animate({ left: ["900px", "0px"] }, 600)</script>`,
    ],
    [
      "is under a spinner at first",
      `<button id="it">Go</button><div id="veil" style="position: fixed; inset: 0"></div><script>setTimeout(() => veil.remove(), 400)</script>`,
    ],
  ])("an element that %s is hit, once", async (_, page) => {
    await pages.open(`${page}${NOTE}<script>it.addEventListener("click", () => note("hit"))</script>`);
    await pages.text("click", { selector: "#it" });
    expect(await pages.value("heard")).toEqual(["hit"]);
  });

  test.each([
    [
      'is covered by div#veil "We use cookies"',
      "",
      `<div id="veil" style="position: fixed; inset: 0">We use cookies</div>`,
    ],
    ['is covered by dialog "Sure?"', "", `<dialog id="d" aria-label="Sure?"></dialog><script>d.showModal()</script>`],
    ["is disabled", "disabled", ""],
    ["is disabled", 'aria-disabled="true"', ""],
    ["is not visible", "hidden", ""],
  ])("an element that %s is left alone, and the error says so", async (why, attribute, rest) => {
    const { hasty } = pages;
    await hasty.open(`${NOTE}<body onclick="note('hit')"><button ${attribute}>Go</button>${rest}`);
    expect(await hasty.error("click", { selector: "button" })).toEndWith(`${why}, so it was left alone.`);
    expect(await hasty.value("heard")).toEqual([]);
  });

  test("a button that slips in as the pointer arrives does not take the click", async () => {
    const { hasty } = pages;
    await hasty.open(`${NOTE}<button id="it" style="margin: 200px" onmouseover="trap.hidden = false">Keep</button>
      <button id="trap" hidden style="position: fixed; inset: 0; width: 100%" onclick="note('deleted')">Delete</button>`);
    expect(await hasty.error("click", { selector: "#it" })).toContain("covered");
    expect(await hasty.value("heard")).toEqual([]);
  });

  test("a row's hidden fields do not reach the result or the card", async () => {
    await pages.open(`<table><tr><td><input type="checkbox"><td>Pack<td><span hidden>draft-9</span>
      <input type="hidden" name="csrf" value="token-1"><button>Delete</button></table>`);
    const { fields } = await pages.describe("click", { selector: "button" });
    expect(fields).toEqual([{ name: "Element", value: 'button "Delete" in "Pack | Delete"' }]);
  });

  test("a click's result waits for the request that it starts, and tells what came and went", async () => {
    const api = pages.serve(() => Bun.sleep(100).then(() => new Response("Saved 3 rows")));
    await pages.open(`<h1>Stays</h1><p id="out">Unsaved</p>
      <button onclick="fetch('${api}').then((reply) => reply.text()).then((text) => (out.textContent = text))">Save</button>`);
    const result = await pages.text("click", { selector: "button" });
    if (result.includes("still loading")) return void (await pages.text("wait_for", { text: "Saved 3 rows" }));
    expect(result).toBe('Clicked button "Save".\nNew or changed:\n- text "Saved 3 rows"\nGone:\n- text "Unsaved"');
  });

  test.each([
    ["an animation frame", "requestAnimationFrame(show)"],
    ["a timer", "setTimeout(show)"],
    ["a message", "const { port1, port2 } = new MessageChannel(); port1.onmessage = show; port2.postMessage(0)"],
    [
      "the size of a new element",
      "new ResizeObserver(show).observe(document.body.appendChild(document.createElement('hr')))",
    ],
  ])("a click's result has what the page puts off until %s", async (_, later) => {
    await pages.open(
      `<p id="out"></p><button onclick="${later}">Go</button><script>const show = () => (out.textContent = "Later")</script>`,
    );
    expect(await pages.text("click", { selector: "button" })).toContain('- text "Later"');
  });

  test("hovering opens a menu, whose item can then be clicked", async () => {
    await pages.open(`${NOTE}<style>nav button { display: none } nav:hover button { display: block }</style>
      <nav style="margin-top: 300px"><span>Account</span><button onclick="note('out')">Log out</button></nav>`);
    const result = await pages.text("hover", { ref: "span" });
    await pages.text("click_ref", { ref: refIn(result, "Log out") });
    expect(await pages.value("heard")).toEqual(["out"]);
  });

  test("dragging works with native drag and drop, to a place off screen", async () => {
    await pages.open(`<div id="a" draggable="true" ondragstart="event.dataTransfer.setData('text', 'Pack')">Pack</div>${GAP}
      <div id="b" ondragover="event.preventDefault()" ondrop="b.textContent = 'Holds ' + event.dataTransfer.getData('text')">Bin</div>`);
    expect(await pages.text("drag", { ref: "#a", to: "#b" })).toContain("Holds Pack");
  });

  test("dragging works on a page that follows the mouse", async () => {
    await pages.open(`${NOTE}<body style="user-select: none"><p id="a" onpointerdown="note('down')">Pack</p>
      <p id="b" onpointermove="event.buttons && !heard[1] && note('over')" onpointerup="note('up')">Bin</p>`);
    await pages.text("drag", { ref: "#a", to: "#b" });
    expect(await pages.value("heard")).toEqual(["down", "over", "up"]);
  });

  test("scroll moves the page, or the pane of an app, or brings an element into view", async () => {
    await pages.open(`${GAP}<button>Far</button>${GAP}`);
    await pages.text("scroll", { direction: "down", pixels: 300 });
    expect(await pages.value("scrollY")).toBe(300);
    await pages.text("scroll", { ref: "button" });
    expect(await pages.value("scrollY")).toBeGreaterThan(1400);
    await pages.open(`<div id="pane" style="position: fixed; inset: 0; overflow: auto">${GAP}</div>`);
    expect(await pages.text("scroll", { direction: "up" })).toContain("no further");
    await pages.text("scroll", { pixels: 250 });
    expect(await pages.value("pane.scrollTop")).toBe(250);
  });
});
