import { z } from "zod";
import { parseInput } from "../../errors.ts";
import { worded } from "../../messages/index.ts";
import { parseSkills } from "../../skills/format/parse.ts";
import { type ImportedFile, rebased } from "../../skills/import/conversion.ts";
import { draftFromTraffic, type Exchange } from "../index.ts";

const pairs = z.array(z.object({ name: z.string(), value: z.string().catch("") })).default([]);
const headers = pairs.transform((list) =>
  Object.fromEntries(list.map(({ name, value }) => [name.toLowerCase(), value])),
);
const content = z.object({
  mimeType: z.string().optional(),
  text: z.string().nullish(),
  encoding: z.string().optional(),
  params: pairs,
});

const entrySchema = z.object({
  request: z.object({ method: z.string(), url: z.string(), headers, postData: content.optional() }),
  response: z.object({ status: z.number().default(0), headers, content: content.optional() }).prefault({}),
});

const harSchema = z.object({ log: z.object({ entries: z.array(entrySchema) }) });

/** A HAR file is a recording, so it is learned from like one. */
export function readHar(value: unknown, where: string, baseUrl?: string): ImportedFile {
  const exchanges = parseInput(harSchema, value, where).log.entries.map(exchangeOf);
  const { skills, resources, recipes, notes, ignored } = draftFromTraffic(exchanges);
  const bare = exchanges.some(({ status, responseBody, responseHeaders }) => {
    return status === 200 && responseBody === undefined && responseHeaders["content-type"]?.includes("json");
  });
  if (bare) notes.push("Some replies were saved without their content. Export the HAR with content to keep its reads.");
  return {
    skills: parseSkills(
      skills.map((skill) => rebased(skill, baseUrl)),
      where,
    ).skills,
    resources,
    recipes,
    warnings: [
      "Cookies, tokens and other secrets in the recording were dropped.",
      ...notes.map((note) => worded(note)),
    ],
    skipped: ignored.map(({ request, reason }) => ({ name: request, reason })),
  };
}

function exchangeOf({ request, response }: z.output<typeof entrySchema>): Exchange {
  const typeOf = (body?: z.output<typeof content>): Record<string, string> =>
    body?.mimeType ? { "content-type": body.mimeType } : {};
  return {
    method: request.method.toUpperCase(),
    url: request.url,
    page: request.headers.referer,
    isNavigation: request.headers["sec-fetch-mode"] === "navigate",
    requestHeaders: { ...typeOf(request.postData), ...request.headers },
    requestBody: request.postData && textOf(request.postData),
    status: response.status,
    responseHeaders: { ...typeOf(response.content), ...response.headers },
    responseBody: response.content && textOf(response.content),
  };
}

function textOf({ text, encoding, params }: z.output<typeof content>): string | undefined {
  if (text) return encoding === "base64" ? Buffer.from(text, "base64").toString() : text;
  return String(new URLSearchParams(params.map(({ name, value }) => [name, value]))) || undefined;
}
