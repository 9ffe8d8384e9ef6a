/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { Hono } from "hono";
import type { Child } from "hono/jsx";
import { CONSOLE } from "../../chat/index.ts";
import type { Hook } from "../../jobs/hooks/index.ts";
import type { Schedule } from "../../jobs/schedules/index.ts";
import { limitsLine, oneLine, stoppedLine, timeIn } from "../../tools/wording/index.ts";
import { act } from "./form.ts";
import type { ConsoleParts, Env, Visit } from "./parts.ts";
import { Badge, Facts, Heading, Item } from "./ui/blocks.tsx";
import { Action } from "./ui/controls.tsx";
import { page } from "./ui/page.tsx";

function history({ timezone, chat }: ConsoleParts, item: Schedule | Hook): Child[] {
  const { auto, conversation, last } = item;
  const undelivered = last?.job && chat.cards.reportIsMissing(last.job) && "Its report has not been delivered.";
  const problem = stoppedLine(item) ?? last?.problem ?? undelivered;
  return [
    <span class="sentence">{`${limitsLine(auto?.limits)} · reports to ${conversation === CONSOLE ? "the console" : conversation}`}</span>,
    last && (
      <>
        Last run {timeIn(timezone, Date.parse(last.at))}{" "}
        {last.job && <a href={`/console/jobs/${last.job}`}>{`${last.job}, ${last.state}`}</a>}
      </>
    ),
    problem && <span class="trouble">{oneLine(problem, 300)}</span>,
  ];
}

function Switch({ item: { id, state } }: { item: Schedule | Hook }) {
  return (
    <>
      {state !== "active" && <Badge tone={state === "paused" ? "warn" : "plain"}>{state}</Badge>}
      {state !== "ended" && (
        <Action verb={state === "active" ? "pause" : "resume"} values={{ item: id }}>
          {state === "active" ? "Pause" : "Resume"}
        </Action>
      )}
    </>
  );
}

function ScheduleItem({ schedule, parts }: { schedule: Schedule; parts: ConsoleParts }) {
  const { id, title, words, timezone, state, nextInWords } = schedule;
  const when = [id, `${words} (${timezone})`, state === "active" && `next ${nextInWords[0]}`]
    .filter(Boolean)
    .join(" · ");
  return (
    <Item id={id} title={oneLine(title, 200)} lines={[when, ...history(parts, schedule)]}>
      <Switch item={schedule} />
      <Action verb="removeSchedule" values={{ item: id }} confirm={`Remove schedule ${id}?`}>
        Remove
      </Action>
    </Item>
  );
}

function HookItem({ hook, parts }: { hook: Hook; parts: ConsoleParts }) {
  const { id, title, path } = hook;
  const address = <code>POST {parts.publicUrl() + path}</code>;
  return (
    <Item id={id} title={oneLine(title, 200)} lines={[address, ...history(parts, hook)]}>
      <Switch item={hook} />
      <Action verb="removeHook" values={{ item: id }} confirm={`Remove hook ${id}? Its secret stops working.`}>
        Remove
      </Action>
    </Item>
  );
}

function Group({ title, items, none }: { title: string; items: Child[]; none: string }) {
  return (
    <section id={title.toLowerCase()}>
      <h2>{title}</h2>
      <ul class="list">{items.length > 0 ? items : <li class="quiet">{none}</li>}</ul>
    </section>
  );
}

function unattendedPage(c: Visit, problem?: string): Response {
  const { parts } = c.var;
  return page(
    c,
    { title: "Schedules and hooks", section: "schedules", live: true, problem },
    <>
      <Heading title="Schedules and hooks" about="Recipes that run at a time, or when another system calls.">
        <a class="button" href="/console/skills#recipes">
          Add from a recipe
        </a>
      </Heading>
      {parts.passive && (
        <p class="note warn">
          Schedules and hooks run only while <code>pincer serve</code> does, and it is not running.
        </p>
      )}
      <Group
        title="Schedules"
        items={parts.schedules.list().map((schedule) => <ScheduleItem schedule={schedule} parts={parts} />)}
        none="None yet. Say in the chat, for example: “every Monday at 8, top up anything under 5”."
      />
      <Group
        title="Hooks"
        items={parts.hooks.list().map((hook) => <HookItem hook={hook} parts={parts} />)}
        none="None yet. A hook runs a recipe with the inputs that a signed request brings."
      />
    </>,
  );
}

export function newHookPage(c: Visit, { id, path, secret }: Hook & { secret: string }): Response {
  const facts = [
    { name: "Address", value: <code class="copy">{c.var.parts.publicUrl() + path}</code> },
    { name: "Secret", value: <code class="copy">{secret}</code> },
  ];
  return page(
    c,
    { title: `Hook ${id}`, section: "schedules" },
    <>
      <Heading title={`Hook ${id} is ready`} up={["Schedules and hooks", "/console/schedules"]} />
      <section class="card">
        <p class="note warn">Copy the secret now: it is not shown again.</p>
        <Facts facts={facts} />
        <p class="quiet">The sender signs each request with it, or sends it as a bearer token.</p>
      </section>
    </>,
  );
}

export function unattendedRoutes(): Hono<Env> {
  return new Hono<Env>()
    .get("/schedules", (c) => unattendedPage(c))
    .post("/schedules", (c) => {
      const { schedules, hooks } = c.var.parts;
      const steer = (verb: "pause" | "resume", id: string) => (id.startsWith("h") ? hooks : schedules)[verb](id);
      return act(
        c,
        {
          pause: (typed) => steer("pause", typed.text("item")),
          resume: (typed) => steer("resume", typed.text("item")),
          removeSchedule: (typed) => schedules.remove(typed.text("item")),
          removeHook: (typed) => hooks.remove(typed.text("item")),
        },
        (problem) => unattendedPage(c, problem),
      );
    });
}
