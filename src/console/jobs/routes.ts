import { Hono } from "hono";
import { CONSOLE } from "../../chat/index.ts";
import { signInPage } from "../../chat/login.ts";
import { InputError } from "../../errors.ts";
import type { Job } from "../../jobs/index.ts";
import { message } from "../../messages/index.ts";
import type { Planning } from "../../tools/index.ts";
import { openLiveView } from "../browser.tsx";
import { download, picture } from "../files.ts";
import { type FormValues, handleForm } from "../form.ts";
import { callerOf, type Env, PERSON, type Visit } from "../parts.ts";
import { jobPage } from "./job.tsx";
import { jobsPage } from "./list.tsx";
import { changedTimes } from "./times.tsx";
import { keyFrom, viewOf } from "./view.ts";

export function toJob(c: Visit, { id }: Pick<Job, "id">): Response {
  return c.redirect(`/console/jobs/${id}`, 303);
}

/** Leads to the chat, where the card of a stored call is shown. */
export function toRequest(c: Visit, id: string): Response {
  c.var.parts.chat.cards.showApproval(CONSOLE, id, false);
  return c.redirect("/console/chat", 303);
}

/** Leads to the new plan, or to the card that asks about its reads. */
export async function toPlan(c: Visit, planning: Planning): Promise<Response> {
  const { parts } = c.var;
  const planned = await parts.dispatcher.plan(callerOf(parts), planning, c.req.raw.signal);
  return "job" in planned ? toJob(c, planned.job) : toRequest(c, planned.approval);
}

function handleJobForm(c: Visit, id: string): Promise<Response> {
  const { jobs, people } = c.var.parts;
  const settle = (form: FormValues, state: "done" | "failed") =>
    jobs.settle(id, keyFrom(form.text("key")), state, PERSON);
  return handleForm(
    c,
    {
      approve: (form) => toJob(c, jobs.approve(id, PERSON, Number(form.text("shown")))),
      leaveOut: (form) => jobs.leaveOut(id, form.texts("key").map(keyFrom)),
      leaveOutFound() {
        const found = jobs.rows(id, { search: viewOf(c).search, states: ["pending"] });
        return jobs.leaveOut(
          id,
          found.map(({ key }) => key),
        );
      },
      pause: () => jobs.pause(id),
      resume: () => jobs.resume(id),
      cancel: () => jobs.cancel(id, message("plan.cancelledBy", { name: people.nameOf(PERSON) })),
      undo: () => toPlan(c, { kind: "undo", job: id }),
      retry: () => toPlan(c, { kind: "retry", job: id }),
      move: (form) => jobs.timed.move(id, changedTimes(jobs.get(id), form, c.var.locale.timezone)),
      end: async () => toJob(c, await jobs.timed.end(id, c.req.raw.signal)),
      keep: () => jobs.timed.keep(id),
      settleDone: (form) => settle(form, "done"),
      settleFailed: (form) => settle(form, "failed"),
      login() {
        const job = jobs.get(id);
        return openLiveView(c, { url: signInPage(job), profile: job.profile, job: job.id });
      },
    },
    (problem) => jobPage(c, id, problem),
  );
}

export function jobRoutes(): Hono<Env> {
  return new Hono<Env>()
    .get("/jobs", (c) => jobsPage(c))
    .post("/jobs", (c) =>
      handleForm(c, { review: (form) => toRequest(c, form.text("request")) }, (problem) => jobsPage(c, problem)),
    )
    .get("/jobs/:id", (c) => jobPage(c, c.req.param("id")))
    .post("/jobs/:id", (c) => handleJobForm(c, c.req.param("id")))
    .get("/jobs/:id/csv", (c) => {
      const { jobs } = c.var.parts;
      const { id } = jobs.get(c.req.param("id"));
      return download(`${id}.csv`, new Blob([...jobs.csv(id)]));
    })
    .get("/jobs/:id/screenshot", async (c) => {
      const { screenshot } = c.var.parts.jobs.get(c.req.param("id"));
      if (screenshot && (await Bun.file(screenshot.path).exists())) return picture(screenshot);
      throw new InputError(message("transcript.fileGone"));
    });
}
