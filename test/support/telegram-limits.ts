export class Refusal extends Error {
  constructor(
    description: string,
    readonly code = 400,
    readonly hints?: { retry_after?: number; migrate_to_chat_id?: number },
  ) {
    super(code === 400 ? `Bad Request: ${description}` : description);
  }
}

export interface Entity {
  type: string;
  offset: number;
  length: number;
  url?: string;
  language?: string;
}

const MB = 1024 * 1024;
const isCode = ({ type }: Entity) => type === "code" || type === "pre";
const overlap = (a: Omit<Entity, "type">, b: Entity) =>
  a.offset < b.offset + b.length && b.offset < a.offset + a.length;

export function checkText(text: string, entities: Entity[], most: number) {
  if (!text.isWellFormed()) throw new Refusal("strings must be encoded in UTF-8");
  if (text.length > most) throw new Refusal(most === 1024 ? "message caption is too long" : "message is too long");
  if (entities.length > 100) throw new Refusal("ENTITIES_TOO_LONG");
  for (const entity of entities) {
    const { offset, length, type, url } = entity;
    if (offset < 0 || length <= 0 || offset + length > text.length) throw new Refusal("entity is out of bounds");
    if (!text.slice(offset, offset + length).isWellFormed()) throw new Refusal("entity splits a UTF-16 symbol");
    if (type === "text_link" && !/^(https?:\/\/[^/\s]+\.[a-z]|tg:)/i.test(url ?? ""))
      throw new Refusal("Wrong HTTP URL");
    if (isCode(entity) && entities.some((other) => other !== entity && overlap(entity, other))) {
      throw new Refusal("code cannot hold, or be part of, another entity");
    }
  }
}

export function checkKeyboard(buttons: { text: string; callback_data: string }[]) {
  if (buttons.length > 100) throw new Refusal("reply markup is too long");
  for (const { text, callback_data: data } of buttons) {
    if (!text) throw new Refusal("text buttons are unallowed in the inline keyboard");
    if (!data || Buffer.byteLength(data) > 64) throw new Refusal("BUTTON_DATA_INVALID");
  }
}

export async function checkFile(kind: string, bytes: Uint8Array) {
  if (bytes.length === 0) throw new Refusal("file must be non-empty");
  if (bytes.length > (kind === "photo" ? 10 : 50) * MB) throw new Refusal("Request Entity Too Large", 413);
  if (kind !== "photo") return;
  const size = await new Bun.Image(bytes).metadata().catch(() => undefined);
  if (!size) throw new Refusal("IMAGE_PROCESS_FAILED");
  const { width, height } = size;
  if (width + height > 10_000 || Math.max(width / height, height / width) > 20) {
    throw new Refusal("PHOTO_INVALID_DIMENSIONS");
  }
}

/** Whom Telegram would notify. */
export function mentionsIn(text: string, entities: Entity[]): string[] {
  const named = [...text.matchAll(/(?<!\w)@\w+/g)]
    .filter(
      ({ 0: name, index }) => !entities.some((e) => isCode(e) && overlap({ offset: index, length: name.length }, e)),
    )
    .map(([name]) => name);
  const linked = entities.filter(({ type, url }) => type.endsWith("mention") || url?.startsWith("tg:"));
  return [...named, ...linked.map(({ offset, length }) => text.slice(offset, offset + length))];
}

/** grammY writes part headers without quotes, which `Request.formData` does not read. */
export async function parametersOf(request: Request): Promise<Record<string, any>> {
  const boundary = /boundary=(.+)/.exec(request.headers.get("content-type") ?? "")?.[1];
  if (!boundary) return JSON.parse((await request.text()) || "{}");
  const parts: Record<string, any> = {};
  for (const part of Buffer.from(await request.arrayBuffer())
    .toString("latin1")
    .split(`--${boundary}`)
    .slice(1, -1)) {
    const end = part.indexOf("\r\n\r\n");
    const head = Buffer.from(part.slice(0, end), "latin1").toString();
    const bytes = Buffer.from(part.slice(end + 4, -2), "latin1");
    const key = /\bname="?([^";\r]+)/.exec(head)![1]!;
    const name = /filename="?([^";\r]+)/.exec(head)?.[1];
    if (name) parts[key] = { name, bytes };
    else parts[key] = /entities|markup|_id$/.test(key) ? JSON.parse(bytes.toString()) : bytes.toString();
  }
  return parts;
}
