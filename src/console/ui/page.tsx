/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import type { Child } from "hono/jsx";
import type { Say } from "../../tools/wording/index.ts";
import { withOwnControls } from "../advice.ts";
import { htmlLang } from "../assets.ts";
import { addressOf } from "../form.ts";
import type { Visit } from "../parts.ts";
import { WithCode } from "./blocks.tsx";
import { Icon } from "./icon.tsx";

const SECTIONS = ["chat", "jobs", "resources", "schedules", "skills", "browser"] as const;

type Section = (typeof SECTIONS)[number];

interface Frame {
  title: string;
  section?: Section;
  /** The page keeps itself up to date. */
  live?: boolean;
  problem?: string;
  /** The reply to the form that was just sent. Live updates leave it alone. */
  answer?: Child;
  /** Shown below the page's content. Live updates leave it alone. */
  footer?: Child;
}

function Navigation({ section, waiting, say }: { section?: Section; waiting: number; say: Say }) {
  return (
    <nav id="nav" aria-label={say("console.name")}>
      <span class="brand">
        <img src="/console/logo.svg" alt="" width="26" height="26" /> Pincer
      </span>
      {SECTIONS.map((name) => (
        <a href={`/console/${name}`} aria-current={name === section ? "page" : undefined}>
          <Icon name={name} />
          {say(`section.${name}`)}
          {name === "jobs" && waiting > 0 && (
            <span class="count">
              {waiting}
              <span class="unseen"> {say("console.waiting")}</span>
            </span>
          )}
        </a>
      ))}
      <form method="post" action="/console/sign-out">
        <button type="submit">
          <Icon name="leave" />
          {say("console.signOut")}
        </button>
      </form>
    </nav>
  );
}

export function page(c: Visit, { title, section, live, problem, answer, footer }: Frame, content: Child): Response {
  const { jobs, approvals } = c.var.parts;
  const { say } = c.var;
  const waiting = jobs.list({ states: ["planned", "paused"] }).length + approvals.waiting().length;
  const document = (
    <html lang={htmlLang(c.var.locale.language)}>
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content" />
        <title>{`${title} · Pincer`}</title>
        <link rel="icon" href="/console/logo.svg" />
        <link rel="stylesheet" href="/console/main.css" />
        <script type="module" src="/console/main.js" />
      </head>
      <body data-live={live ? addressOf(c) : undefined} data-stamp={c.var.stamp}>
        <a class="skip" href="#main">
          {say("console.skip")}
        </a>
        <Navigation section={section} waiting={waiting} say={say} />
        <main id="main" class={section} tabindex={-1}>
          <p id="offline" class="note warn" role="alert" hidden>
            <WithCode text={say("console.offline")} />
          </p>
          <div id="answer" aria-live="polite">
            {problem && (
              <p class="note bad" role="alert">
                {withOwnControls(problem, say)}
              </p>
            )}
            {answer}
          </div>
          <div id="content">{content}</div>
          {footer}
        </main>
      </body>
    </html>
  );
  return c.html(`<!doctype html>${document}`);
}
