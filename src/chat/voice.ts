import { PincerError } from "../errors.ts";
import { message } from "../messages/index.ts";
import type { IncomingFile } from "./channel.ts";
import type { WorkContext } from "./parts.ts";
import { download } from "./received-files.ts";
import type { Words } from "./work.ts";

export type VoiceParts = Pick<WorkContext, "agent" | "outbox" | "caller" | "signal" | "channels">;

const RECORDING = /\.(m4a|mp3|og[ga]|opus|wav|flac|webm)$/i;

/** The message with its voice notes as text. A recording that comes with no words is taken for one too. */
export async function withVoiceAsText<Said extends Words>(context: VoiceParts, said: Said): Promise<Said> {
  const notes = said.files.filter(({ voice, name }) => voice || (!said.text && RECORDING.test(name)));
  const lines = said.text ? [said.text] : [];
  for (const note of notes) lines.push(await listen(context, note));
  return { ...said, text: lines.join("\n"), files: said.files.filter((file) => !notes.includes(file)) };
}

/** Transcribes a voice note, and shows the words so that the person can catch a misheard number. */
export async function listen(context: VoiceParts, note: IncomingFile): Promise<string> {
  const { agent, outbox, caller, signal } = context;
  if (!agent.listens) throw new PincerError(message("voice.noModel"));
  // Servers tell the format by the extension, and know Ogg by only one of its names.
  const extension = (/\.(\w+)$/.exec(note.name)?.[1] ?? "m4a").toLowerCase().replace(/^(oga|opus)$/, "ogg");
  const bytes = new Uint8Array(await download(context, note));
  const words = await agent.transcribe(new File([bytes], `voice.${extension}`), signal);
  if (!words) throw new PincerError(message("voice.silent"));
  outbox.say(caller.conversation, message("voice.heard", { words }));
  return words;
}
