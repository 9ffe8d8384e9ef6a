/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import type { Child } from "hono/jsx";
import { CONSOLE } from "../../../chat/index.ts";
import type { ConsoleParts, Visit } from "../parts.ts";
import { Empty } from "../ui/blocks.tsx";
import { Action, TextArea } from "../ui/controls.tsx";
import { Icon } from "../ui/icon.tsx";
import { page } from "../ui/page.tsx";
import { Posting } from "./message.tsx";

function Welcome({ parts }: { parts: ConsoleParts }) {
  if (parts.agent.available) {
    return (
      <Empty title="What should change?">
        Say it in your own words, such as “add 10 to the stock of every product tagged backpack”. You see each row
        before and after, and nothing is written until you approve. <code>/help</code> lists the commands.
      </Empty>
    );
  }
  return (
    <Empty title="No model is set up">
      Commands work without one: send <code>/help</code>, or run a recipe from <a href="/console/skills">Skills</a>. To
      ask in your own words, run <code>pincer init</code>.
    </Empty>
  );
}

function Composer({ draft }: { draft: string }) {
  return (
    <form id="composer" method="post" enctype="multipart/form-data">
      <input type="hidden" name="verb" value="say" />
      <input type="hidden" name="draft" value={crypto.randomUUID()} />
      <output data-remove="Remove" />
      <label class="button attach" title="Attach files">
        <Icon name="attach" />
        <input class="unseen" type="file" name="files" multiple aria-label="Attach files" />
      </label>
      <TextArea name="text" text={draft} rows={1} aria-label="Message" placeholder="Ask, or /help" />
      <button type="submit" class="primary">
        Send
      </button>
    </form>
  );
}

export function chatPage(c: Visit, extras: { problem?: string; answer?: Child; draft?: string } = {}): Response {
  const { parts } = c.var;
  const transcript = parts.chat.outbox.transcript(CONSOLE);
  return page(
    c,
    { ...extras, title: "Chat", section: "chat", live: true, footer: <Composer draft={extras.draft ?? ""} /> },
    <>
      <h1 class="unseen">Chat</h1>
      {transcript.length === 0 && <Welcome parts={parts} />}
      <div id="transcript" role="log">
        {transcript.map((posted) => (
          <Posting posted={posted} parts={parts} />
        ))}
      </div>
      {parts.chat.isServing(CONSOLE) && (
        <div id="working" class="quiet">
          <Icon name="running" /> Working…
          <Action verb="say" values={{ text: "/stop" }}>
            Stop
          </Action>
        </div>
      )}
    </>,
  );
}
