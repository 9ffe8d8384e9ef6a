/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import type { Child } from "hono/jsx";
import type { Span, Step } from "../../chat/message.ts";
import type { Posted } from "../../chat/outbox.ts";
import type { Attachment } from "../../config/files.ts";
import type { Locale } from "../../tools/index.ts";
import { type Say, sayIn, timeIn } from "../../tools/wording/index.ts";
import { withOwnControls } from "../advice.ts";
import { isPicture } from "../files.ts";
import type { MarkdownSpans } from "../parts.ts";
import { Action } from "../ui/controls.tsx";
import { Icon } from "../ui/icon.tsx";
import { CardView } from "./card.tsx";

/** Prefixes of outbox keys: for what the person said, and for a secret that is shown once. */
export const SAID = "said:";
export const SECRET = "secret:";

const LIVE_VIEW_LINK = /^https?:\/\/[^\s/]+(\/login\/[\w-]+#[\w-]+)$/m;

/** Shows a message as text. Only an address of the live view becomes a link, and that always leads to this gateway. */
export function PlainText({ text, say }: { text: string; say: Say }) {
  const link = LIVE_VIEW_LINK.exec(text);
  if (!link) return <p class="text">{text}</p>;
  return (
    <p class="text">
      {text.slice(0, link.index)}
      <a href={link[1]} target="_blank" rel="noreferrer">
        {say("transcript.liveView")}
      </a>
      {text.slice(link.index + link[0].length)}
    </p>
  );
}

function styled({ text, bold, italic, strike, code, link }: Span): Child {
  if (code) return <code class={code}>{text}</code>;
  const look = [bold && "bold", italic && "italic", strike && "strike"].filter(Boolean).join(" ") || undefined;
  if (!link) return look ? <span class={look}>{text}</span> : text;
  return (
    <a class={look} href={link} title={link} target="_blank" rel="noreferrer">
      {text}
    </a>
  );
}

function indented(json: string): string {
  try {
    // Long numbers keep their digits.
    return /\d{16}/.test(json) ? json : JSON.stringify(JSON.parse(json), null, 2);
  } catch {
    return json;
  }
}

function StepView({ step: { title, state, input, output }, say }: { step: Step; say: Say }) {
  return (
    <details>
      <summary>
        <Icon name={state} />
        <span class="unseen">{say("transcript.step", { state })}: </span>
        <code>{title}</code>
        <small>{output?.slice(0, 200)}</small>
      </summary>
      <small>{say("transcript.call")}</small>
      <pre tabindex={0}>{indented(input)}</pre>
      {output !== undefined && (
        <>
          <small>{say("transcript.result")}</small>
          <pre tabindex={0}>{output}</pre>
        </>
      )}
    </details>
  );
}

function FileView({ file, href }: { file: Attachment; href: string }) {
  return (
    <figure>
      {isPicture(file) ? (
        <a href={href} target="_blank" rel="noreferrer">
          <img src={href} alt={file.caption ?? file.name} loading="lazy" />
        </a>
      ) : (
        <a class="button" href={href}>
          <Icon name="file" /> {file.name}
        </a>
      )}
      {file.caption && <figcaption class="quiet">{file.caption}</figcaption>}
    </figure>
  );
}

function content({ id, key, message }: Posted, markdownSpans: MarkdownSpans, say: Say): Child {
  switch (message.kind) {
    case "text":
      if (!key?.startsWith(SECRET))
        return <PlainText text={message.failure ? withOwnControls(message.text, say) : message.text} say={say} />;
      if (!message.text) return <p class="quiet">{say("transcript.secretShown")}</p>;
      return (
        <Action verb="reveal" values={{ key }}>
          {say("transcript.showSecret")}
        </Action>
      );
    case "markdown":
      return <p class="text">{markdownSpans(message.text).map(styled)}</p>;
    case "card":
      return <CardView card={message.card} say={say} />;
    case "steps":
      return message.steps.map((step) => <StepView step={step} say={say} />);
    case "file":
      return <FileView file={message.file} href={`/console/chat/files/${id}`} />;
  }
}

interface PostingProps {
  posted: Posted;
  locale: Locale;
  markdownSpans: MarkdownSpans;
}

export function Posting({ posted, locale: { language, timezone }, markdownSpans }: PostingProps) {
  const { id, key, message, at } = posted;
  const say = sayIn(language);
  const own = key?.startsWith(SAID);
  const failure = message.kind === "text" && message.failure;
  const look = ["message", `is-${message.kind}`, own && "own", failure && "note bad"].filter(Boolean).join(" ");
  return (
    <div id={`m${id}`} class={look} title={own ? timeIn(timezone, at, language) : undefined}>
      {own && <span class="unseen">{say("transcript.you")} </span>}
      {content(posted, markdownSpans, say)}
    </div>
  );
}
