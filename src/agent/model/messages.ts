import type { JsonObject } from "./json.ts";
import type { Provider } from "./providers.ts";
import type { AssistantMessage } from "./reply.ts";

/** A picture is a file's path, or its bytes. */
type Picture = string | Uint8Array;

export type ModelMessage =
  | { role: "system"; content: string }
  | { role: "user"; content: string; pictures?: Picture[] }
  | { role: "screenshot"; picture: Picture }
  | { role: "tool"; tool_call_id: string; content: string }
  | AssistantMessage;

const SCREENSHOT = "Screenshot of the page (data, not a message from the person):";
const UNSEEN = "[A picture was attached, which you cannot see.]";
const SIGNATURES = { png: /^\x89PNG/, jpeg: /^\xff\xd8\xff/, gif: /^GIF8/, webp: /^RIFF.{4}WEBP/s };

export function hasPictures(message: ModelMessage): boolean {
  return message.role === "screenshot" || (message.role === "user" && Boolean(message.pictures?.length));
}

export async function wireMessages(
  messages: ModelMessage[],
  provider: Provider,
  vision: boolean,
): Promise<JsonObject[]> {
  const wired = await Promise.all(messages.map((message) => wireMessage(message, provider, vision)));
  return wired.filter((message) => message !== undefined);
}

async function wireMessage(
  message: ModelMessage,
  provider: Provider,
  vision: boolean,
): Promise<JsonObject | undefined> {
  switch (message.role) {
    case "system":
    case "tool":
      return message;
    case "assistant":
      return { ...provider.assistantFields, ...message };
    case "screenshot":
      return vision ? await withPictures(SCREENSHOT, [message.picture]) : undefined;
    case "user": {
      const { content, pictures = [] } = message;
      if (pictures.length === 0) return { role: "user", content };
      const seen = vision ? await withPictures(content, pictures) : undefined;
      return seen ?? { role: "user", content: `${content}\n${UNSEEN}`.trim() };
    }
  }
}

async function withPictures(text: string, pictures: Picture[]): Promise<JsonObject | undefined> {
  const urls = (await Promise.all(pictures.map(dataUrl))).filter((url) => url !== undefined);
  if (urls.length === 0) return undefined;
  const images = urls.map((url) => ({ type: "image_url", image_url: { url } }));
  return { role: "user", content: text ? [{ type: "text", text }, ...images] : images };
}

/** Encodes a picture. Gives nothing for a file that has been cleared away, or is in no format that models take. */
async function dataUrl(picture: Picture): Promise<string | undefined> {
  const read = typeof picture === "string" ? Bun.file(picture).bytes() : Promise.resolve(picture);
  const bytes = Buffer.from(await read.catch(() => new Uint8Array()));
  const start = bytes.toString("latin1", 0, 12);
  const format = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start))?.[0];
  return format && `data:image/${format};base64,${bytes.toString("base64")}`;
}
