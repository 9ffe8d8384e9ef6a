import { connect } from "puppeteer-core";
import { type Contender, ownChromium } from "./contender.ts";

/** Runs in the page: every visible text and control, with no names computed and no budget. */
function walk(): string {
  const lines: string[] = [];
  const controls: Element[] = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof Element && node.matches("a, button, input, select") && node.checkVisibility()) {
      lines.push(`${node.localName} "${node.ariaLabel ?? node.textContent}" [ref=e${controls.push(node) - 1}]`);
    } else if (node instanceof Text && node.data.trim() && !node.parentElement?.matches("a, button")) {
      if (node.parentElement?.checkVisibility()) lines.push(node.data.trim());
    }
  }
  Object.assign(window, { controls });
  return lines.join("\n");
}

/** The protocol alone, in this process: no server, no waiting, no checks, and nothing told of what changed. */
export async function bareCdp(cleanUp: AsyncDisposableStack): Promise<Contender> {
  const { socketUrl } = await ownChromium(cleanUp);
  const browser = await connect({ browserWSEndpoint: socketUrl, defaultViewport: null, networkEnabled: false });
  cleanUp.defer(() => browser.disconnect());
  const page = await browser.newPage();
  const session = await page.createCDPSession();
  const evaluate = async (expression: string) =>
    (await session.send("Runtime.evaluate", { expression, returnByValue: true })).result.value;
  return {
    evaluate,
    open: (url) => page.goto(url).then(() => ""),
    snapshot: () => evaluate(`(${walk})()`),
    async type(ref, text) {
      await evaluate(`controls[${ref.slice(1)}].focus()`);
      await session.send("Input.insertText", { text });
      return "";
    },
    async click(ref) {
      const { x, y } = await evaluate(`controls[${ref.slice(1)}].getBoundingClientRect().toJSON()`);
      const press = { x: x + 5, y: y + 5, button: "left", clickCount: 1 } as const;
      const types = ["mousePressed", "mouseReleased"] as const;
      await Promise.all(types.map((type) => session.send("Input.dispatchMouseEvent", { ...press, type })));
      return "";
    },
  };
}
