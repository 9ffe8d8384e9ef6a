import { join } from "node:path";
import { z } from "zod";
import type { ToolParts } from "../parts.ts";
import { outlineOf } from "../resource-outlines.ts";
import { defineTool, type Tool } from "../tool.ts";

const DOCS = join(import.meta.dir, "../../../docs");
const PAGES = new Map([
  ["skill", "skills.md"],
  ["resource", "resources.md"],
  ["recipe", "recipes.md"],
  ["answer", "answers.md"],
]);
/** Small enough for a model with a short context. */
const LONGEST_ANSWER = 6000;

/** The manual's own pages are the formats' one description, so the model reads what a person would. */
export function readFormat({ library }: Pick<ToolParts, "library">): Tool {
  return defineTool({
    name: "read_format",
    description: "Look up how to write a skill, a resource or a recipe; or all the fields of one resource.",
    input: z.object({
      name: z.string().describe("skill, resource, recipe, answer, or a resource's name"),
      section: z.string().optional(),
    }),
    prepare: (asked) => asked,
    risk: () => ({ kind: "none" }),
    async run({ name, section }) {
      const page = PAGES.get(name);
      if (page) return { text: partOf(await Bun.file(join(DOCS, page)).text(), section) };
      const resource = library.resources.get(name);
      return { text: outlineOf({ ref: name, resource, list: library.skills.get(resource.list.skill) }, Infinity) };
    },
  });
}

/** One section of a page, or as many from its start as fit, with the names of the others. */
function partOf(page: string, wanted?: string): string {
  const sections = page.split(/^(?=## )/m).map((text) => ({ text, title: text.replace(/^#+ |\n.*/gs, "") }));
  const found = wanted && sections.find(({ title }) => title.toLowerCase().includes(wanted.toLowerCase()));
  let length = 0;
  const fitting = sections.filter(({ text }, at) => {
    length += text.length;
    return at === 0 || length <= LONGEST_ANSWER;
  });
  const shown = found ? [found] : fitting;
  const others = sections.slice(1).flatMap((one) => (shown.includes(one) ? [] : one.title));
  return [...shown.map(({ text }) => text), others.length > 0 ? `Other sections: ${others.join("; ")}` : ""].join("");
}
