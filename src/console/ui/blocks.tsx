/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import type { Child, PropsWithChildren } from "hono/jsx";
import type { Say } from "../../tools/wording/index.ts";

export type Tone = "good" | "warn" | "bad" | "busy" | "plain";

const RISK_TONES = { safe: "good", moderate: "warn", dangerous: "bad" } as const;

export const formatCount = (count: number): string => count.toLocaleString("en");

/** Draws one of Pincer's own sentences, in which backticks mark what is typed. */
export function WithCode({ text }: { text: string }) {
  return <>{text.split("`").map((part, at) => (at % 2 ? <code>{part}</code> : part))}</>;
}

/** A page's title, with a link `up` to its parent page. The children are the page's actions. */
export function Heading(props: PropsWithChildren<{ title: string; about?: Child; up?: [name: string, href: string] }>) {
  return (
    <header class="heading">
      <div>
        {props.up && (
          <a class="up" href={props.up[1]}>
            ‹ {props.up[0]}
          </a>
        )}
        <h1>{props.title}</h1>
        {props.about && <p class="quiet">{props.about}</p>}
      </div>
      <div class="actions">{props.children}</div>
    </header>
  );
}

export function Badge({ tone, children }: PropsWithChildren<{ tone: Tone }>) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function RiskBadge({ risk, say }: { risk: keyof typeof RISK_TONES; say: Say }) {
  return <Badge tone={RISK_TONES[risk]}>{say("details.risk", { risk })}</Badge>;
}

export function Empty({ title, children }: PropsWithChildren<{ title: string }>) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p class="quiet">{children}</p>
    </div>
  );
}

export function Facts({ facts }: { facts: { name: string; value: Child }[] }) {
  return (
    <dl class="facts">
      {facts.map(({ name, value }) => (
        <div>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** A list under a heading. With no items it says `none`, or without that is left out. */
export function ListSection({ id, title, items, none }: { id: string; title: string; items: Child[]; none?: string }) {
  if (items.length === 0 && none === undefined) return null;
  return (
    <section id={id}>
      <h2>{title}</h2>
      <ul class="list">{items.length > 0 ? items : <li class="quiet">{none}</li>}</ul>
    </section>
  );
}

/** One line of a list: what it is, a few words on it, and its badges and buttons as children. */
export function Item(props: PropsWithChildren<{ id: string; title: Child; href?: string; lines: Child[] }>) {
  return (
    <li id={props.id}>
      <div>
        <strong>{props.href ? <a href={props.href}>{props.title}</a> : props.title}</strong>
        {props.lines.map((line) => line && <p class="quiet">{line}</p>)}
      </div>
      <div class="actions">{props.children}</div>
    </li>
  );
}

export function Tabs({ label, tabs }: { label: string; tabs: { name: Child; href: string; current: boolean }[] }) {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(({ name, href, current }) => (
        <a href={href} aria-current={current ? "true" : undefined}>
          {name}
        </a>
      ))}
    </nav>
  );
}

/** Previous and Next. `last` is unknown for a list that is only read as far as it is shown. */
export function Pager({
  page,
  last,
  more,
  to,
  say,
}: {
  page: number;
  last?: number;
  more: boolean;
  to(page: number): string;
  say: Say;
}) {
  if (page === 1 && !more) return null;
  const step = (name: string, target: number, possible: boolean) => (
    <a class="button" href={possible ? to(target) : undefined} aria-disabled={possible ? undefined : "true"}>
      {name}
    </a>
  );
  return (
    <nav class="pager" aria-label={say("pager.label")}>
      {step(say("pager.previous"), page - 1, page > 1)}
      <span class="quiet">{say(last ? "pager.pageOf" : "pager.page", { page, last })}</span>
      {step(say("pager.next"), page + 1, more)}
    </nav>
  );
}
