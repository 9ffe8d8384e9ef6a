/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { Hono } from "hono";
import type { Child } from "hono/jsx";
import { CONSOLE } from "../chat/index.ts";
import type { Hook } from "../jobs/hooks/index.ts";
import { type Schedule, timingIn } from "../jobs/schedules/index.ts";
import { limitsLine, oneLine, type Say, stoppedLine, timeIn, workLine } from "../tools/wording/index.ts";
import { type FormValues, handleForm } from "./form.ts";
import type { Env, Visit } from "./parts.ts";
import { Badge, Facts, Heading, Item, ListSection, WithCode } from "./ui/blocks.tsx";
import { Action } from "./ui/controls.tsx";
import { page } from "./ui/page.tsx";

function detailLines(c: Visit, item: Schedule | Hook): Child[] {
  const { language, timezone } = c.var.locale;
  const { say } = c.var;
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

function PauseOrResume({ item: { id, state }, say }: { item: Schedule | Hook; say: Say }) {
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
  const { say } = c.var;
  const { words, nextInWords } = timingIn(schedule, c.var.locale.language);
  const next = state === "active" && say("listed.next", { time: nextInWords[0] });
  const when = [id, `${words} (${timezone})`, next].filter(Boolean).join(" · ");
  return (
    <Item id={id} title={oneLine(title, 200)} lines={[when, ...detailLines(c, schedule)]}>
      <PauseOrResume item={schedule} say={say} />
      <Action verb="remove" values={{ item: id }} confirm={say("schedulesPage.askToRemove", { id })}>
        {say("console.remove")}
      </Action>
    </Item>
  );
}

function HookItem({ hook, c }: { hook: Hook; c: Visit }) {
  const { id, title, path } = hook;
  const { say } = c.var;
  const address = <code>POST {c.var.parts.publicUrl() + path}</code>;
  return (
    <Item id={id} title={oneLine(title, 200)} lines={[address, ...detailLines(c, hook)]}>
      <PauseOrResume item={hook} say={say} />
      <Action verb="remove" values={{ item: id }} confirm={say("schedulesPage.askToRemoveHook", { id })}>
        {say("console.remove")}
      </Action>
    </Item>
  );
}

function unattendedPage(c: Visit, problem?: string): Response {
  const { parts, say } = c.var;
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
          <WithCode text={say("schedulesPage.passive")} />
        </p>
      )}
      <ListSection
        id="schedules"
        title={say("schedulesPage.schedules")}
        items={parts.schedules.list().map((schedule) => <ScheduleItem schedule={schedule} c={c} />)}
        none={say("schedulesPage.none")}
      />
      <ListSection
        id="hooks"
        title={say("schedulesPage.hooks")}
        items={parts.hooks.list().map((hook) => <HookItem hook={hook} c={c} />)}
        none={say("schedulesPage.noHooks")}
      />
    </>,
  );
}

export function newHookPage(c: Visit, { id, path, secret }: Hook & { secret: string }): Response {
  const { say } = c.var;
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
      const apply = (verb: "pause" | "resume" | "remove") => (form: FormValues) => {
        const id = form.text("item");
        return (id.startsWith("h") ? hooks : schedules)[verb](id);
      };
      return handleForm(c, { pause: apply("pause"), resume: apply("resume"), remove: apply("remove") }, (problem) =>
        unattendedPage(c, problem),
      );
    });
}
