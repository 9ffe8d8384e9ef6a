import { expect, test } from "bun:test";
import { refIn } from "../../support/pages.ts";
import { inEachMode } from "../../support/pages-in-modes.ts";

const PAYMENT = `<input aria-label="Card"><button onclick="out.textContent = 'Paid with ' + this.previousSibling.value">Pay</button><p id="out">`;

inEachMode((pages) => {
  const frame = (site: string, content: string, style = "") =>
    `<iframe src="${site}${pages.serve(content)}" style="width: 400px; height: 200px; ${style}"></iframe>`;

  async function pay(page: string) {
    await pages.open(page);
    await pages.text("wait_for", { selector: "[aria-label=Card]" });
    const snapshot = await pages.text("observe");
    await pages.text("fill_ref", { ref: refIn(snapshot, "Card"), text: "4242" });
    return pages.text("click_ref", { ref: refIn(snapshot, '"Pay"') });
  }

  test.each(["open", "closed"])("controls in an %s shadow root have refs and selectors, and work", async (mode) => {
    const snapshot = await pages.open(`<x-box><b>Slotted</b></x-box><p id="out"></p><script>
      const root = document.querySelector("x-box").attachShadow({ mode: "${mode}" });
      root.innerHTML = '<input aria-label="Inner"><button class="go">Go <slot></slot></button>';
      root.lastChild.onclick = () => (out.textContent += "Got " + root.firstChild.value + ". ")</script>`);
    await pages.text("fill_ref", { ref: refIn(snapshot, "Inner"), text: "it" });
    expect(await pages.text("click_ref", { ref: refIn(snapshot, "Go Slotted") })).toContain("Got it.");
    expect(await pages.text("click", { selector: ".go" })).toContain("Got it. Got it.");
    expect(await pages.text("get_content")).toContain("Go Slotted");
  });

  test("a closed shadow root that comes later is found too", async () => {
    await pages.open(`<button onclick="document.body.appendChild(document.createElement('div'))
      .attachShadow({ mode: 'closed' }).innerHTML = '<button>Late</button>'">Add</button>`);
    expect(await pages.text("click", { selector: "button" })).toContain('- button "Late" [ref=');
  });

  test("a control in a frame of the same site works", async () => {
    expect(await pay(frame(pages.site, PAYMENT))).toContain("Paid with 4242");
  });

  test("a control in a cross-origin frame works, and its card names that frame's site", async () => {
    expect(await pay(frame(pages.otherSite, PAYMENT))).toContain("Paid with 4242");
    expect((await pages.describe("click", { selector: "button" })).site).toBe(pages.otherSite);
    expect(await pages.text("get_content")).toContain("Paid with 4242");
    expect((await pages.run("evaluate", { ref: "button", script: "() => location.origin" })).data).toBe(
      pages.otherSite,
    );
  });

  test("a control far down in a cross-origin frame that is off screen works", async () => {
    const gap = `<div style="height: 3000px"></div>`;
    expect(await pay(gap + frame(pages.otherSite, gap + PAYMENT) + gap)).toContain("Paid with 4242");
  });

  test("a button in an off-screen cross-origin frame is hit with nothing having scrolled there first", async () => {
    const gap = `<div style="height: 3000px"></div>`;
    await pages.open(gap + frame(pages.otherSite, PAYMENT) + gap);
    expect(await pages.text("click", { selector: "button" })).toContain("Paid with");
  });

  test("a button at the foot of a frame that is taller than the screen is hit", async () => {
    const inner = `<div style="height: 1500px"></div>${PAYMENT}`;
    await pages.open(frame(pages.otherSite, inner, "height: 5000px"));
    expect(await pages.text("click", { selector: "button" })).toContain("Paid with");
  });

  test("a control in a scaled frame within a cross-origin frame works", async () => {
    const inner = frame(pages.site, PAYMENT, "transform: scale(0.7); border: 9px solid; padding: 11px");
    expect(await pay(frame(pages.otherSite, inner, "margin: 90px"))).toContain("Paid with 4242");
  });

  test("a control in a sandboxed srcdoc frame works", async () => {
    const page = `<iframe sandbox="allow-scripts" srcdoc="${PAYMENT.replaceAll('"', "&quot;")}"></iframe>`;
    expect(await pay(page)).toContain("Paid with 4242");
  });

  test("a link in a frame gives the frame's new content, and the old refs end", async () => {
    const next = pages.otherSite + pages.serve("<h1>Step two</h1>");
    await pages.open(frame(pages.site, `<a href="${next}">Next</a>`));
    await pages.text("wait_for", { selector: "a" });
    const ref = refIn(await pages.text("observe"), "Next");
    await pages.text("click_ref", { ref });
    await pages.text("wait_for", { text: "Step two" });
    expect(await pages.error("click_ref", { ref })).toMatch(/^Stale ref.*Step two/s);
  });

  test("what covers a frame is named, and takes no click", async () => {
    const { hasty } = pages;
    await hasty.open(`${frame(pages.otherSite, PAYMENT)}
      <div role="dialog" aria-label="Cookies" style="position: fixed; inset: 0" onclick="document.title = 'hit'"></div>`);
    await hasty.text("wait_for", { selector: "button" });
    expect(await hasty.error("click", { selector: "button" })).toContain('is covered by dialog "Cookies"');
    expect(await hasty.value("document.title")).toBe("");
  });

  test("a frame that never loads does not cost the rest of the page", async () => {
    const stuck = pages.serve(() => new Promise(() => {}));
    expect(await pages.open(`<button>Here</button><iframe src="${pages.otherSite}${stuck}"></iframe>`)).toContain(
      "Here",
    );
  });
});
