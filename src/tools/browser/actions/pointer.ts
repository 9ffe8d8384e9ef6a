import { z } from "zod";
import { MODIFIERS } from "../../../browser/page/index.ts";
import { type ActionContext, CHANGES_PAGE, defineAction, defineMcp } from "../action.ts";
import { act, actOn, mcpElement, optionalElement, ref, selector, withRef } from "../steps.ts";

const press = z.object({
  doubleClick: z.boolean().optional(),
  button: z.enum(["left", "right", "middle"]).optional(),
  modifiers: z.array(z.enum(MODIFIERS)).optional().describe("Keys to hold"),
});

function clickOn(
  context: ActionContext,
  target: string,
  { doubleClick, ...how }: z.output<typeof press>,
): Promise<string> {
  return actOn(context, target, async (element) => {
    await element.click({ ...how, double: doubleClick }, ({ x, y }) => context.tabs.markClick(x, y));
    return `Clicked ${element.description}.`;
  });
}

export const click = defineAction({
  name: "click",
  description: "Click the element that a CSS selector matches.",
  input: z.object({ selector, ...press.shape }),
  risk: "interact",
  offered: true,
  ...CHANGES_PAGE,
  reach: ({ selector }) => ({ targets: [selector], presses: true }),
  run: ({ selector, ...how }, context) => clickOn(context, selector, how),
});

export const clickRef = defineAction({
  name: "click_ref",
  description: "Click an element, and return what changed.",
  input: z.object({ ref, ...press.shape }),
  risk: "interact",
  offered: true,
  ...CHANGES_PAGE,
  mcp: defineMcp({ name: "browser_click", input: z.object({ ...mcpElement, ...press.shape }), toArgs: withRef }),
  cli: { command: "click", positionals: ["ref"] },
  reach: ({ ref }) => ({ targets: [ref], presses: true }),
  run: ({ ref, ...how }, context) => clickOn(context, ref, how),
});

export const hover = defineAction({
  name: "hover",
  description: "Move the pointer over an element.",
  input: z.object({ ref }),
  risk: "interact",
  offered: true,
  ...CHANGES_PAGE,
  mcp: defineMcp({ name: "browser_hover", input: z.object(mcpElement), toArgs: withRef }),
  cli: { command: "hover", positionals: ["ref"] },
  reach: ({ ref }) => ({ targets: [ref] }),
  run: ({ ref }, context) =>
    actOn(context, ref, (element) => element.hover().then(() => `Hovered over ${element.description}.`)),
});

export const drag = defineAction({
  name: "drag",
  description: "Drag an element onto another.",
  input: z.object({ ref, to: ref }),
  risk: "interact",
  offered: true,
  ...CHANGES_PAGE,
  mcp: defineMcp({
    name: "browser_drag",
    input: z.object({
      startElement: mcpElement.element,
      startTarget: mcpElement.target,
      startRef: z.string().optional().describe("The same as startTarget"),
      endElement: mcpElement.element,
      endTarget: mcpElement.target,
      endRef: z.string().optional().describe("The same as endTarget"),
    }),
    toArgs: (args) => ({ ref: args.startTarget ?? args.startRef, to: args.endTarget ?? args.endRef }),
  }),
  cli: { command: "drag", positionals: ["ref", "to"] },
  reach: ({ ref, to }) => ({ targets: [ref, to] }),
  run: ({ ref, to }, context) =>
    act(context, async ({ view }, signal) => {
      const [element, destination] = [await view.element(ref, signal), await view.element(to, signal)];
      await element.dragTo(destination);
      return `Dragged ${element.description} onto ${destination.description}.`;
    }),
});

export const scroll = defineAction({
  name: "scroll",
  description: "Scroll the page or the pane around an element; with only a ref, bring that element into view.",
  input: z.object({
    direction: z.enum(["up", "down", "left", "right", "top", "bottom"]).optional(),
    pixels: z.int().min(1).optional().describe("Most of a screen if absent"),
    ref: ref.optional(),
  }),
  risk: "read",
  offered: true,
  ...CHANGES_PAGE,
  mcp: { name: "browser_scroll" },
  cli: { command: "scroll", positionals: ["direction", "pixels"] },
  run: ({ direction, pixels, ref }, context) =>
    act(context, async (tab, signal) => {
      const element = await optionalElement(tab, ref, signal);
      tab.view.forget();
      if (element && !direction) {
        await element.handle.world.call("reveal", element.handle.id);
        return `Scrolled to ${element.description}.`;
      }
      const { world, id = null } = element ? await tab.view.scopeOf(element) : { world: await tab.view.frames.main() };
      const moved = await world.call("scroll", direction ?? "down", pixels ?? null, id);
      return moved ? `Scrolled ${direction ?? "down"}.` : "It scrolls no further that way.";
    }),
});
