/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import type { Child } from "hono/jsx";
import { CONSOLE } from "../../chat/index.ts";
import type { Say } from "../../tools/wording/index.ts";
import type { Visit } from "../parts.ts";
import { Empty, WithCode } from "../ui/blocks.tsx";
import { Action, TextArea } from "../ui/controls.tsx";
import { Icon } from "../ui/icon.tsx";
import { page } from "../ui/page.tsx";
import { Posting } from "./message.tsx";

function Welcome({ hasModel, say }: { hasModel: boolean; say: Say }) {
  if (hasModel) {
    return (
      <Empty title={say("welcome.title")}>
        <WithCode text={say("welcome.how")} />
      </Empty>
    );
  }
  return (
    <Empty title={say("welcome.noModel")}>
      <WithCode text={say("welcome.withoutModel")} /> <a href="/console/skills">{say("jobList.run")}</a>
    </Empty>
  );
}

function Composer({ draft, say }: { draft: string; say: Say }) {
  return (
    <form id="composer" method="post" enctype="multipart/form-data">
      <input type="hidden" name="verb" value="say" />
      <input type="hidden" name="draft" value={crypto.randomUUID()} />
      <output data-remove={say("console.remove")} />
      <label class="button attach" title={say("composer.attach")}>
        <Icon name="attach" />
        <input class="unseen" type="file" name="files" multiple aria-label={say("composer.attach")} />
      </label>
      <TextArea
        name="text"
        text={draft}
        rows={1}
        aria-label={say("composer.message")}
        placeholder={say("composer.hint")}
      />
      <button type="submit" class="primary">
        {say("composer.send")}
      </button>
    </form>
  );
}

export function chatPage(c: Visit, extras: { problem?: string; answer?: Child; draft?: string } = {}): Response {
  const { chat, agent, markdownSpans } = c.var.parts;
  const { say } = c.var;
  const transcript = chat.outbox.transcript(CONSOLE);
  return page(
    c,
    {
      ...extras,
      title: say("section.chat"),
      section: "chat",
      live: true,
      footer: <Composer say={say} draft={extras.draft ?? ""} />,
    },
    <>
      <h1 class="unseen">{say("section.chat")}</h1>
      {transcript.length === 0 && <Welcome hasModel={agent.available} say={say} />}
      <div id="transcript" role="log">
        {transcript.map((posted) => (
          <Posting posted={posted} locale={c.var.locale} markdownSpans={markdownSpans} />
        ))}
      </div>
      {chat.isServing(CONSOLE) && (
        <div id="working" class="quiet">
          <Icon name="running" /> {say("composer.working")}
          <Action verb="say" values={{ text: "/stop" }}>
            {say("console.stop")}
          </Action>
        </div>
      )}
    </>,
  );
}
