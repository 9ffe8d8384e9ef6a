import { statSync } from "node:fs";
import { basename } from "node:path";
import { z } from "zod";
import { quote } from "../../../browser/page/index.ts";
import { MINUTE, SECOND } from "../../../clock.ts";
import { InputError, PincerError } from "../../../errors.ts";
import { CHANGES_PAGE, defineAction } from "../action.ts";
import { act, ref } from "../steps.ts";

const FILE_FIELD = "input[type=file]";

export const upload = defineAction({
  name: "upload",
  description: "Give files to a file field, to the button that opens one, or to the open file chooser.",
  input: z.object({
    paths: z.array(z.string().min(1)).default([]).describe("Absolute paths; none closes the chooser"),
    ref: ref.optional(),
  }),
  risk: "always",
  offered: true,
  ...CHANGES_PAGE,
  mcp: { name: "browser_file_upload" },
  cli: { command: "upload", positionals: ["paths"] },
  reach: ({ paths, ref }, tab) => ({
    targets: [ref ?? (tab?.chooser.isOpen ? undefined : FILE_FIELD)],
    focus: true,
    fields: { Files: paths.join(", ") },
  }),
  run({ paths, ref }, context) {
    const files = paths.map((path) => context.uploadable(path));
    const missing = files.find((file) => !statSync(file, { throwIfNoEntry: false })?.isFile());
    if (missing) throw new InputError(`There is no file ${missing}.`);
    return act(context, async ({ chooser, view, limits }, signal) => {
      if (ref || !chooser.isOpen)
        await chooser.openAt(await view.element(ref ?? FILE_FIELD, signal), limits.element, signal);
      await chooser.choose(files);
      return `Chose ${files.map((file) => quote(basename(file))).join(", ") || "no file"}.`;
    });
  },
});

export const download = defineAction({
  name: "download",
  description: "Click an element and wait for the file that it downloads.",
  input: z.object({
    ref,
    timeout: z
      .number()
      .positive()
      .max(600)
      .default(MINUTE / SECOND)
      .describe("In seconds"),
  }),
  risk: "interact",
  offered: false,
  cli: { command: "download", positionals: ["ref"], file: true },
  reach: ({ ref }) => ({ targets: [ref], presses: true }),
  async run({ ref, timeout }, { tabs, signal }) {
    const tab = await tabs.current();
    const wanted = tab.downloads.count + 1;
    const clickAndWait = async (inner: AbortSignal): Promise<string> => {
      const element = await tab.view.element(ref, inner);
      await element.click();
      if (await tab.downloads.finished(timeout * SECOND, inner, wanted)) return `Clicked ${element.description}.`;
      throw new PincerError(`${element.description} was clicked, but no download finished within ${timeout} s.`);
    };
    return tab.act(signal, clickAndWait, timeout * SECOND + tab.limits.action);
  },
});
