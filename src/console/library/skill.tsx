/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { Hono } from "hono";
import { worded } from "../../messages/index.ts";
import { hostsOf, isWrite, riskOf, type Skill } from "../../skills/index.ts";
import type { ToolResult } from "../../tools/call.ts";
import { FormValues, handleForm } from "../form.ts";
import { toJob, toRequest } from "../jobs/routes.ts";
import { callerOf, type Env, type Visit } from "../parts.ts";
import { RiskBadge } from "../ui/blocks.tsx";
import { givenValues, ValueFields } from "../ui/controls.tsx";
import { page } from "../ui/page.tsx";
import { Reply } from "../ui/reply.tsx";
import { SavedHeading } from "./heading.tsx";

function skillPage(c: Visit, skill: Skill, form: FormValues, shown: { problem?: string; result?: ToolResult } = {}) {
  const { id, description, api, parameters } = skill;
  const { say } = c.var;
  return page(
    c,
    { title: id, section: "skills", problem: shown.problem },
    <>
      <SavedHeading c={c} kind="skills" id={id} description={description} />
      <form method="post" action="#result" class="card">
        <input type="hidden" name="verb" value="try" />
        <p>
          <code>{`${api.method} ${api.baseUrl ?? ""}${api.path}`}</code> <RiskBadge risk={riskOf(skill)} say={say} />
        </p>
        {!api.baseUrl && (
          <p class="quiet">
            {say("library.runsOnTab", {
              hosts: new Intl.ListFormat(c.var.locale.language, { type: "disjunction" }).format(hostsOf(skill)),
            })}
          </p>
        )}
        <ValueFields parameters={parameters} form={form} say={say} />
        <div class="actions">
          <button type="submit" class="primary">
            {say("library.try")}
          </button>
          {isWrite(skill) && <span class="quiet">{say("library.seeFirst")}</span>}
        </div>
      </form>
      {shown.result && <Reply say={say} value={shown.result.data ?? shown.result.text} />}
    </>,
  );
}

async function trySkill(c: Visit, skill: Skill, form: FormValues): Promise<Response> {
  const { parts } = c.var;
  const options = { signal: c.req.raw.signal, draft: true };
  const result = await parts.dispatcher.attempt(callerOf(parts), skill.id, givenValues(form), options);
  const { waitsFor } = result;
  const problem = worded(result.said ?? result.text, c.var.locale.language);
  if (!waitsFor) return skillPage(c, skill, form, result.status === "error" ? { problem } : { result });
  return "job" in waitsFor ? toJob(c, { id: waitsFor.job }) : toRequest(c, waitsFor.approval);
}

export function skillRoutes(): Hono<Env> {
  return new Hono<Env>()
    .get("/skills/:id", (c) => skillPage(c, c.var.parts.library.skills.get(c.req.param("id")), new FormValues()))
    .post("/skills/:id", (c) => {
      const { skills } = c.var.parts.library;
      const skill = skills.get(c.req.param("id"));
      return handleForm(
        c,
        {
          try: (form) => trySkill(c, skill, form),
          remove() {
            skills.remove(skill.id);
            return c.redirect("/console/skills", 303);
          },
        },
        (problem, form) => skillPage(c, skill, form, { problem }),
      );
    });
}
