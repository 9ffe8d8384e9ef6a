import type { Frames } from "./frames.ts";
import type { Prose } from "./inside/text.ts";
import { quote } from "./lines.ts";
import { heading } from "./snapshot.ts";
import type { View } from "./view.ts";
import { acrossDocuments } from "./waits.ts";
import type { World } from "./world.ts";

export interface ContentOptions {
  maxLength: number;
  offset?: number;
  includeLinks?: boolean;
  includeHeadings?: boolean;
}

export interface Content extends Pick<Prose, "headings" | "links"> {
  title: string;
  url: string;
  text: string;
}

const MOST_LISTED = 150;

async function readProse(frames: Frames, world: World): Promise<Content> {
  const { title, parts, headings, links } = await world.call("prose");
  const pieces = await Promise.all(
    parts.map(async (part) => {
      if (typeof part === "string") return part;
      const inner = await frames.optional(frames.inside({ world, id: part }).then((next) => readProse(frames, next)));
      headings.push(...(inner?.headings ?? []));
      links.push(...(inner?.links ?? []));
      return `\n${inner?.text ?? ""}\n`;
    }),
  );
  const lines = pieces
    .join("")
    .split("\n")
    .map((line) => line.replace(/ +/g, " ").trim());
  return { title, url: world.frame.url(), text: lines.filter(Boolean).join("\n"), headings, links };
}

/** All the words that a page shows, in its frames and shadow roots too. */
export async function readContent(view: View): Promise<Content> {
  await view.discover();
  return acrossDocuments(async () => readProse(view.frames, await view.frames.main()));
}

function listed(title: string, lines: string[]): string[] {
  const more = lines.length > MOST_LISTED ? [`… and ${lines.length - MOST_LISTED} more`] : [];
  return ["", `${title}:`, ...lines.slice(0, MOST_LISTED), ...more];
}

export function contentText(content: Content, options: ContentOptions): string {
  const { text, headings, links } = content;
  const { maxLength, offset = 0, includeHeadings, includeLinks } = options;
  const end = offset + maxLength;
  const rest = `[Characters ${offset} to ${end} of ${text.length}. Ask again with offset ${end} for more.]`;
  return [
    heading(content),
    text.slice(offset, end).toWellFormed() || (text ? `The text ends at ${text.length}.` : "The page shows no text."),
    ...(end < text.length ? [rest] : []),
    ...(includeHeadings
      ? listed(
          "Headings",
          headings.map((line) => `${"#".repeat(line.level)} ${line.text}`),
        )
      : []),
    ...(includeLinks ? listed("Links", [...new Set(links.map((link) => `- ${quote(link.text)} ${link.url}`))]) : []),
  ].join("\n");
}
