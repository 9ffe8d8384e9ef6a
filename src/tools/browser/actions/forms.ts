import { z } from "zod";
import { pressKey, quote } from "../../../browser/page/index.ts";
import { InputError, PincerError } from "../../../errors.ts";
import { type ActionContext, CHANGES_PAGE, defineAction, defineMcp } from "../action.ts";
import { act, actOn, mcpElement, optionalElement, ref, selector, withRef } from "../steps.ts";

const typing = z.object({
  text: z.string(),
  submit: z.boolean().optional().describe("Press Enter afterwards"),
  slowly: z.boolean().optional().describe("Key by key, for pages that listen to each key"),
});

const altered = (mismatch: string): string => `The page changed what was entered: ${mismatch}`;

function enter(
  context: ActionContext,
  target: string,
  { text, submit, slowly }: z.output<typeof typing>,
): Promise<string> {
  return actOn(context, target, async (element, tab) => {
    await element.fill(text, { slowly });
    const mismatch = await element.mismatch();
    if (mismatch) return altered(mismatch) + (submit ? " Enter was not pressed." : "");
    if (submit) await pressKey(tab.page, "Enter");
    return `Filled ${element.description}${submit ? " and pressed Enter" : ""}.`;
  });
}

const submitting = (submit?: boolean): Record<string, string> => (submit ? { Then: "Enter is pressed" } : {});

export const type = defineAction({
  name: "type",
  description: "Type into the field that a CSS selector matches, in place of what it holds.",
  input: z.object({ selector, ...typing.shape }),
  risk: "interact",
  offered: true,
  ...CHANGES_PAGE,
  cli: { command: "type", positionals: ["selector", "text"] },
  reach: ({ selector, text, submit }) => ({ targets: [selector], texts: [text], fields: submitting(submit) }),
  run: ({ selector, ...how }, context) => enter(context, selector, how),
});

export const fillRef = defineAction({
  name: "fill_ref",
  description: "Give a field a value in place of what it holds: text, an option's label, or true or false.",
  input: z.object({ ref, ...typing.shape }),
  risk: "interact",
  offered: true,
  ...CHANGES_PAGE,
  mcp: defineMcp({ name: "browser_type", input: z.object({ ...mcpElement, ...typing.shape }), toArgs: withRef }),
  cli: { command: "fill", positionals: ["ref", "text"] },
  reach: ({ ref, text, submit }) => ({ targets: [ref], texts: [text], fields: submitting(submit) }),
  run: ({ ref, ...how }, context) => enter(context, ref, how),
});

const mcpField = z.object({
  ...mcpElement,
  name: z.string().optional().describe("The field in words"),
  type: z.enum(["textbox", "checkbox", "radio", "combobox", "slider"]).optional(),
  value: z.string().describe("Text, an option's label, or true or false"),
});

export const fillForm = defineAction({
  name: "fill_form",
  description: "Fill several fields, in order.",
  input: z.object({
    fields: z
      .array(z.object({ ref, text: z.string() }))
      .min(1)
      .max(100),
  }),
  risk: "interact",
  offered: false,
  ...CHANGES_PAGE,
  mcp: defineMcp({
    name: "browser_fill_form",
    input: z.object({ fields: z.array(mcpField) }),
    toArgs: ({ fields }) => ({ fields: fields.map((field) => ({ ...withRef(field), text: field.value })) }),
  }),
  reach: ({ fields }) => ({ targets: fields.map(({ ref }) => ref), texts: fields.map(({ text }) => text) }),
  run: ({ fields }, context) =>
    act(context, async ({ view }, signal) => {
      // Every field is found before any is touched.
      const found = await Promise.all(
        fields.map(async ({ ref, text }) => ({ text, element: await view.element(ref, signal) })),
      );
      for (const [index, { element, text }] of found.entries()) {
        await element.fill(text).catch((error) => {
          if (error instanceof PincerError)
            error.message = `${index} of ${found.length} fields were filled. ${error.message}`;
          throw error;
        });
      }
      // A field may change only when it is left, so all are read at the end.
      const mismatches = await Promise.all(found.map(({ element }) => element.mismatch()));
      const kept = found.filter((_, index) => !mismatches[index]).map(({ element }) => element.facts.label);
      const changed = mismatches.flatMap((mismatch) => (mismatch ? [altered(mismatch)] : []));
      return [...changed, ...(kept.length > 0 ? [`Filled ${kept.join(", ")}.`] : [])].join("\n");
    }),
});

const values = z.array(z.string()).describe("The options' labels or values");

export const selectOption = defineAction({
  name: "select_option",
  description: "Pick options of a drop-down list.",
  input: z.object({ ref, values }),
  risk: "interact",
  offered: true,
  ...CHANGES_PAGE,
  mcp: defineMcp({ name: "browser_select_option", input: z.object({ ...mcpElement, values }), toArgs: withRef }),
  cli: { command: "select", positionals: ["ref", "values"] },
  reach: ({ ref, values }) => ({ targets: [ref], fields: { Options: values.join(", ") } }),
  run: ({ ref, values }, context) =>
    actOn(context, ref, async (element) => {
      const labels = await element.select(values);
      const mismatch = await element.mismatch();
      if (mismatch) return altered(mismatch);
      return `Picked ${labels.map(quote).join(", ") || "nothing"} in ${element.description}.`;
    }),
});

export const pressKeyAction = defineAction({
  name: "press_key",
  description: "Press a key or a chord, such as Enter or Control+a, on the focused element or a given one.",
  input: z.object({ key: z.string().min(1), ref: ref.optional() }),
  risk: "interact",
  offered: true,
  ...CHANGES_PAGE,
  mcp: { name: "browser_press_key" },
  cli: { command: "press", positionals: ["key"] },
  reach: ({ key, ref }) => ({ targets: [ref], focus: true, presses: /enter$/i.test(key), fields: { Key: key } }),
  run: ({ key, ref }, context) =>
    act(context, async (tab, signal) => {
      await (await optionalElement(tab, ref, signal))?.focus();
      await pressKey(tab.page, key);
      return `Pressed ${key}.`;
    }),
});

const DIALOG_ANSWERS: Record<string, boolean> = { accept: true, dismiss: false };

export const handleDialog = defineAction({
  name: "handle_dialog",
  description: "Accept or dismiss the open alert, confirm or prompt.",
  input: z.object({
    accept: z
      .preprocess((word) => DIALOG_ANSWERS[String(word)] ?? word, z.boolean())
      .describe("true or accept; false or dismiss"),
    text: z.string().optional().describe("The answer to a prompt"),
  }),
  risk: "interact",
  offered: true,
  ...CHANGES_PAGE,
  mcp: defineMcp({
    name: "browser_handle_dialog",
    input: z.object({ accept: z.boolean(), promptText: z.string().optional().describe("The answer to a prompt") }),
    toArgs: ({ accept, promptText }) => ({ accept, text: promptText }),
  }),
  cli: { command: "dialog", positionals: ["accept", "text"] },
  reach: ({ accept, text }, tab) => ({
    fields: { Dialog: tab?.health.dialog?.message(), Answer: accept ? "accept" : "dismiss", Text: text },
  }),
  async run({ accept, text }, context) {
    const dialog = context.tabs.peek()?.health.takeDialog();
    if (!dialog) throw new InputError("No dialog is open.");
    return act(context, async () => {
      await (accept ? dialog.accept(text ?? dialog.defaultValue()) : dialog.dismiss());
      return `${accept ? "Accepted" : "Dismissed"} the dialog.`;
    });
  },
});
