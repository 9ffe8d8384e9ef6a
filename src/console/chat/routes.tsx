/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { Hono } from "hono";
import { type Happening, isImageName } from "../../chat/channel.ts";
import { splitId } from "../../chat/conversations.ts";
import { CONSOLE, OWNER, type Receipt } from "../../chat/index.ts";
import { saveFile } from "../../config/files.ts";
import { InputError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import { download, isPicture, picture } from "../files.ts";
import { type FormValues, handleForm } from "../form.ts";
import type { ConsoleParts, Env, Visit } from "../parts.ts";
import { VALUE } from "../ui/controls.tsx";
import { EditDialog } from "./card.tsx";
import { PlainText, SAID, SECRET } from "./message.tsx";
import { chatPage } from "./page.tsx";

function receive({ chat }: Pick<ConsoleParts, "chat">, event: Happening, id: string = crypto.randomUUID()): Receipt {
  const [channel, address] = splitId(CONSOLE);
  return chat.door.receive(channel, { ...event, id, address, user: { id: OWNER, name: OWNER } });
}

/** Hands a message to the chat. The outbox is the console's transcript, so the message is put there too. */
async function send(parts: Pick<ConsoleParts, "chat" | "home">, form: FormValues): Promise<void> {
  const { chat, home } = parts;
  const text = form.text("text").trim();
  const uploads = await Promise.all(form.files("files").map(async (file) => [file.name, await file.bytes()] as const));
  // A message that is sent again, after its answer was lost, has the same id.
  const digest = Bun.hash(JSON.stringify([text, uploads.map(([name, bytes]) => [name, bytes.length])]));
  const id = `${form.text("draft").slice(0, 40) || crypto.randomUUID()}:${digest.toString(36)}`;
  const files = uploads.map(([name, bytes], index) => {
    const image = isImageName(name);
    const file = saveFile(home, image ? "photo" : "document", name, bytes);
    chat.outbox.post(CONSOLE, { kind: "file", file }, `${SAID}${id}:${index}`);
    return { id: file.path, name, image };
  });
  if (text) chat.outbox.post(CONSOLE, { kind: "text", text }, SAID + id);
  receive(parts, { kind: "message", text, files, direct: true, addressed: "yes" }, id);
}

function showReceipt(c: Visit, { notice, form }: Receipt): Response | undefined {
  if (form) return chatPage(c, { answer: <EditDialog form={form} say={c.var.say} /> });
  return notice ? chatPage(c, { answer: <p class="note passing">{notice}</p> }) : undefined;
}

function showOnce(c: Visit, key: string): Response {
  const { outbox } = c.var.parts.chat;
  const posted = outbox.find(key);
  if (
    !key.startsWith(SECRET) ||
    posted?.conversation !== CONSOLE ||
    posted.message.kind !== "text" ||
    !posted.message.text
  ) {
    throw new InputError(message("transcript.secretGone"));
  }
  outbox.post(CONSOLE, { kind: "text", text: "" }, key);
  const { say } = c.var;
  const answer = (
    <dialog open aria-labelledby="dialog-title">
      <h2 id="dialog-title">{say("transcript.copyNow")}</h2>
      <PlainText text={posted.message.text} say={say} />
      <form method="dialog" class="actions">
        <button type="submit">{say("chatCard.close")}</button>
      </form>
    </dialog>
  );
  return chatPage(c, { answer });
}

export function chatRoutes(): Hono<Env> {
  return new Hono<Env>()
    .get("/chat", (c) => chatPage(c))
    .post("/chat", (c) => {
      const { parts } = c.var;
      return handleForm(
        c,
        {
          say: (form) => send(parts, form),
          tap: (form) => showReceipt(c, receive(parts, { kind: "tap", button: form.text("button") })),
          edit: (form) =>
            showReceipt(c, receive(parts, { kind: "form", form: form.text("card"), values: form.under(VALUE) })),
          reveal: (form) => showOnce(c, form.text("key")),
        },
        (problem, form) => chatPage(c, { problem, draft: form.text("text") }),
      );
    })
    .get("/chat/files/:id", async (c) => {
      const posted = c.var.parts.chat.outbox.transcript(CONSOLE).find(({ id }) => `${id}` === c.req.param("id"));
      const file = posted?.message.kind === "file" ? posted.message.file : undefined;
      if (!file || !(await Bun.file(file.path).exists())) throw new InputError(message("transcript.fileGone"));
      return isPicture(file) ? picture(file) : download(file.name, Bun.file(file.path));
    });
}
