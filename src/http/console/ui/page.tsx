/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import type { Child } from "hono/jsx";
import { addressOf } from "../form.ts";
import type { Visit } from "../parts.ts";
import { Icon } from "./icon.tsx";

const SECTIONS = {
  chat: "Chat",
  jobs: "Jobs",
  resources: "Records",
  schedules: "Schedules",
  skills: "Skills",
  browser: "Browser",
} as const;

export type Section = keyof typeof SECTIONS;

interface Frame {
  title: string;
  section?: Section;
  /** The page keeps itself up to date. */
  live?: boolean;
  problem?: string;
  /** What answers the form that was just sent. Updates leave it alone. */
  answer?: Child;
  /** Follows the page's content. Updates leave it alone. */
  footer?: Child;
}

function Navigation({ section, waiting }: { section?: Section; waiting: number }) {
  return (
    <nav id="nav" aria-label="Console">
      <span class="brand">
        <img src="/console/logo.svg" alt="" width="26" height="26" /> Pincer
      </span>
      {(Object.keys(SECTIONS) as Section[]).map((name) => (
        <a href={`/console/${name}`} aria-current={name === section ? "page" : undefined}>
          <Icon name={name} />
          {SECTIONS[name]}
          {name === "jobs" && waiting > 0 && (
            <span class="count">
              {waiting}
              <span class="unseen"> waiting for you</span>
            </span>
          )}
        </a>
      ))}
      <form method="post" action="/console/sign-out">
        <button type="submit">
          <Icon name="leave" />
          Sign out
        </button>
      </form>
    </nav>
  );
}

export function page(c: Visit, { title, section, live, problem, answer, footer }: Frame, content: Child): Response {
  const { jobs, approvals } = c.var.parts;
  const waiting = jobs.list({ states: ["planned", "paused"] }).length + approvals.waiting().length;
  const document = (
    <html lang={c.var.locale.language === "zh" ? "zh-Hans" : "en"}>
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
          Skip to the content
        </a>
        <Navigation section={section} waiting={waiting} />
        <main id="main" class={section} tabindex={-1}>
          <p id="offline" class="note warn" role="alert" hidden>
            The gateway does not answer, so this page may be out of date. If that lasts, run <code>pincer console</code>
            .
          </p>
          <div id="answer" aria-live="polite">
            {problem && (
              <p class="note bad" role="alert">
                {problem}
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
