/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { Hono } from "hono";
import type { Child } from "hono/jsx";
import { CONSOLE } from "../chat/index.ts";
import type { Hook } from "../jobs/hooks/index.ts";
import { type Schedule, timingIn } from "../jobs/schedules/index.ts";
import { limitsLine, oneLine, type Say, sayIn, stoppedLine, timeIn, workLine } from "../tools/wording/index.ts";
import { act } from "./form.ts";
import type { Env, Visit } from "./parts.ts";
import { Advice, Badge, Facts, Heading, Item } from "./ui/blocks.tsx";
import { Action } from "./ui/controls.tsx";
import { page } from "./ui/page.tsx";

function about(c: Visit, item: Schedule | Hook): Child[] {
  const { language, timezone } = c.var.locale;
  const say = sayIn(language);
  const { auto, conversation, last } = item;
  const undelivered = last?.job && c.var.parts.chat.cards.reportIsMissing(last.job) && say("schedulesPage.undelivered");
  const problem = stoppedLine(item, language) ?? last?.problems?.[language] ?? undelivered;
  const reportsTo = say("schedulesPage.reportsTo", {
    conversation: conversation === CONSOLE ? "console" : conversation,
  });
  return [
    workLine(item, language),
    <span class="sentence">{`${item.alert ? say("alert.terms") : limitsLine(auto?.limits, language)} · ${reportsTo}`}</span>,
    last && (
      <>
        {say("schedulesPage.lastRun", { time: timeIn(timezone, Date.parse(last.at), language) })}{" "}
        {last.job && (
          <a href={`/console/jobs/${last.job}`}>{say("schedulesPage.lastJob", { job: last.job, state: last.state })}</a>
        )}
      </>
    ),
    problem && <span class="trouble">{oneLine(problem, 300)}</span>,
  ];
}

function Switch({ item: { id, state }, say }: { item: Schedule | Hook; say: Say }) {
  const verb = state === "active" ? "pause" : "resume";
  return (
    <>
      {state !== "active" && (
        <Badge tone={state === "paused" ? "warn" : "plain"}>{say("listed.state", { state })}</Badge>
      )}
      {state !== "ended" && (
        <Action verb={verb} values={{ item: id }}>
          {say(`button.${verb}`)}
        </Action>
      )}
    </>
  );
}

function ScheduleItem({ schedule, c }: { schedule: Schedule; c: Visit }) {
  const { id, title, timezone, state } = schedule;
  const say = sayIn(c.var.locale.language);
  const { words, nextInWords } = timingIn(schedule, c.var.locale.language);
  const next = state === "active" && say("listed.next", { time: nextInWords[0] });
  const when = [id, `${words} (${timezone})`, next].filter(Boolean).join(" · ");
  return (
    <Item id={id} title={oneLine(title, 200)} lines={[when, ...about(c, schedule)]}>
      <Switch item={schedule} say={say} />
      <Action verb="removeSchedule" values={{ item: id }} confirm={say("schedulesPage.askToRemove", { id })}>
        {say("console.remove")}
      </Action>
    </Item>
  );
}

function HookItem({ hook, c }: { hook: Hook; c: Visit }) {
  const { id, title, path } = hook;
  const say = sayIn(c.var.locale.language);
  const address = <code>POST {c.var.parts.publicUrl() + path}</code>;
  return (
    <Item id={id} title={oneLine(title, 200)} lines={[address, ...about(c, hook)]}>
      <Switch item={hook} say={say} />
      <Action verb="removeHook" values={{ item: id }} confirm={say("schedulesPage.askToRemoveHook", { id })}>
        {say("console.remove")}
      </Action>
    </Item>
  );
}

function Group({ id, title, items, none }: { id: string; title: string; items: Child[]; none: string }) {
  return (
    <section id={id}>
      <h2>{title}</h2>
      <ul class="list">{items.length > 0 ? items : <li class="quiet">{none}</li>}</ul>
    </section>
  );
}

function unattendedPage(c: Visit, problem?: string): Response {
  const { parts } = c.var;
  const say = sayIn(c.var.locale.language);
  return page(
    c,
    { title: say("schedulesPage.title"), section: "schedules", live: true, problem },
    <>
      <Heading title={say("schedulesPage.title")} about={say("schedulesPage.about")}>
        <a class="button" href="/console/skills#recipes">
          {say("schedulesPage.add")}
        </a>
      </Heading>
      {parts.passive && (
        <p class="note warn">
          <Advice text={say("schedulesPage.passive")} />
        </p>
      )}
      <Group
        id="schedules"
        title={say("schedulesPage.schedules")}
        items={parts.schedules.list().map((schedule) => <ScheduleItem schedule={schedule} c={c} />)}
        none={say("schedulesPage.none")}
      />
      <Group
        id="hooks"
        title={say("schedulesPage.hooks")}
        items={parts.hooks.list().map((hook) => <HookItem hook={hook} c={c} />)}
        none={say("schedulesPage.noHooks")}
      />
    </>,
  );
}

export function newHookPage(c: Visit, { id, path, secret }: Hook & { secret: string }): Response {
  const say = sayIn(c.var.locale.language);
  const facts = [
    { name: say("schedulesPage.address"), value: <code class="copy">{c.var.parts.publicUrl() + path}</code> },
    { name: say("schedulesPage.secret"), value: <code class="copy">{secret}</code> },
  ];
  return page(
    c,
    { title: say("schedulesPage.hook", { id }), section: "schedules" },
    <>
      <Heading title={say("schedulesPage.hookReady", { id })} up={[say("schedulesPage.title"), "/console/schedules"]} />
      <section class="card">
        <p class="note warn">{say("schedulesPage.copyNow")}</p>
        <Facts facts={facts} />
        <p class="quiet">{say("schedulesPage.howToSign")}</p>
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
