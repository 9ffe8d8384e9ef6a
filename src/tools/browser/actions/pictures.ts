import { z } from "zod";
import { annotate, markText } from "../../../browser/page/index.ts";
import { SECOND } from "../../../clock.ts";
import { saveFile } from "../../../config/files.ts";
import { defineAction, defineMcp } from "../action.ts";
import { filename, look, mcpElement, optionalElement, ref, withRef } from "../steps.ts";

const HIGHLIGHT = 5 * SECOND;
const fullPage = z.boolean().optional().describe("The whole page, not only the viewport");
const format = z.enum(["png", "jpeg", "webp"]).optional();

export const screenshot = defineAction({
  name: "screenshot",
  description: "Take a screenshot of the viewport, the whole page or one element.",
  input: z.object({ ref: ref.optional(), fullPage, format }),
  risk: "read",
  offered: true,
  mcp: defineMcp({
    name: "browser_take_screenshot",
    input: z.object({ ...mcpElement, type: format, fullPage, filename }),
    toArgs: (args) => ({
      ...withRef(args),
      format: args.type ?? args.filename?.match(/\.(jpe?g|webp)$/)?.[1]?.replace("jpg", "jpeg"),
    }),
  }),
  cli: { command: "screenshot", file: true },
  run: ({ ref, ...shot }, context) =>
    look(context, async (tab, signal) => {
      const element = (await optionalElement(tab, ref, signal))?.handle;
      return { text: `Took a screenshot of ${tab.url()}`, image: await tab.screenshot({ ...shot, element }, signal) };
    }),
});

export const annotateSom = defineAction({
  name: "annotate_som",
  description: "Take a screenshot with a numbered box on each control, and list the boxes. Mark 12 is ref e12.",
  input: z.object({}),
  risk: "read",
  offered: true,
  budgeted: true,
  mcp: { name: "browser_annotate_som" },
  cli: { command: "annotate", file: true },
  run: (_, context) =>
    look(context, async (tab) => {
      const { picture, marks, unmarked } = await annotate(tab.view);
      const more = unmarked > 0 ? [`${unmarked} more controls have no mark; a snapshot has their refs.`] : [];
      return {
        text: [
          `${marks.length} marks, each at x,y width x height. Mark 12 is ref e12.`,
          ...marks.map(markText),
          ...more,
        ].join("\n"),
        data: marks,
        image: saveFile(context.home, "photo", "marks.png", picture),
      };
    }),
});

export const highlight = defineAction({
  name: "highlight",
  description: "Scroll to an element and outline it for five seconds.",
  input: z.object({ ref }),
  risk: "read",
  offered: false,
  pictured: true,
  cli: { command: "highlight", positionals: ["ref"] },
  run: ({ ref }, context) =>
    look(context, async (tab, signal) => {
      const { handle, description } = await tab.view.element(ref, signal);
      await handle.world.call("highlight", handle.id, HIGHLIGHT);
      return `Highlighted ${description}.`;
    }),
});

export const pdf = defineAction({
  name: "pdf",
  description: "Print the page to a PDF file.",
  input: z.object({ landscape: z.boolean().optional() }),
  risk: "read",
  offered: false,
  cli: { command: "pdf", file: true },
  run: ({ landscape }, context) =>
    look(context, async (tab) => {
      const { data } = await tab.client.send("Page.printToPDF", { landscape, printBackground: true });
      const file = saveFile(context.home, "document", "page.pdf", Buffer.from(data, "base64"));
      return { text: `Printed ${tab.url()}`, files: [file] };
    }),
});

export const startGifRecording = defineAction({
  name: "start_gif_recording",
  description: "Start recording the current tab as a GIF.",
  input: z.object({}),
  risk: "read",
  offered: true,
  mcp: defineMcp({
    name: "browser_record",
    description: "Start recording the current tab as a GIF, or stop and save it.",
    input: z.object({ action: z.enum(["start", "stop"]), filename }),
    toArgs: ({ action }) => ({ action: `${action}_gif_recording` }),
  }),
  cli: { command: "record start" },
  async run(_, context) {
    await look(context, () => context.tabs.startRecording());
    return "Recording.";
  },
});

export const stopGifRecording = defineAction({
  name: "stop_gif_recording",
  description: "Stop recording, and give the GIF.",
  input: z.object({}),
  risk: "read",
  offered: true,
  cli: { command: "record stop", file: true },
  async run(_, { tabs }) {
    const { file, ...facts } = await tabs.stopRecording();
    const caption = `${facts.frames} frames, ${facts.width}x${facts.height}, ${Math.ceil(facts.bytes / 1024)} KB`;
    return { text: `Recorded a GIF: ${caption}.`, data: facts, files: [{ ...file, caption }] };
  },
});
