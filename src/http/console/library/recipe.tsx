/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { Hono } from "hono";
import { AmbiguousCell, readSheet } from "../../../datastore/index.ts";
import type { Recipe } from "../../../jobs/index.ts";
import type { Unattended } from "../../../jobs/schedules/index.ts";
import { worded } from "../../../messages/index.ts";
import type { StoredQuestion } from "../../../tools/index.ts";
import { act, Typed } from "../form.ts";
import { toPlan } from "../jobs/routes.ts";
import { type ConsoleParts, callerOf, type Env, type Visit } from "../parts.ts";
import { Tabs } from "../ui/blocks.tsx";
import { Field, givenValues, VALUE, ValueFields } from "../ui/controls.tsx";
import { page } from "../ui/page.tsx";
import { newHookPage } from "../unattended.tsx";
import { SavedHeading } from "./heading.tsx";
import { answeredInputs, Readings } from "./readings.tsx";

const USES = {
  plan: { tab: "Run now", button: "Preview", note: "Nothing is written until you approve the plan." },
  schedule: { tab: "On a schedule", button: "Add the schedule", note: "Plans and reports come to the console's chat." },
  hook: { tab: "From a hook", button: "Add the hook", note: "Each delivery gives the inputs that you leave empty." },
} as const;

function Limits({ typed }: { typed: Typed }) {
  return (
    <>
      <label class="check">
        <input type="checkbox" name="auto" checked={typed.has("auto")} /> Run without asking, within limits
      </label>
      <div class="fields limits">
        <Field label="Most rows" hint="A run with more waits for approval.">
          <input name="maxRows" value={typed.text("maxRows")} type="number" min={1} />
        </Field>
        <Field label="Largest change" hint="Of any number in a row. Optional.">
          <input name="maxChange" value={typed.text("maxChange")} type="number" min={0} step="any" />
        </Field>
      </div>
    </>
  );
}

function recipePage(c: Visit, recipe: Recipe, typed: Typed, problem?: string, open?: StoredQuestion): Response {
  const { id, description, inputs } = recipe;
  const asked = c.req.query("use");
  const use = asked === "schedule" || asked === "hook" ? asked : "plan";
  const tabs = Object.entries(USES).map(([name, { tab }]) => ({
    name: tab,
    href: `?use=${name}`,
    current: name === use,
  }));
  return page(
    c,
    { title: id, section: "skills", problem: open ? worded(open.text, c.var.locale.language) : problem },
    <>
      <SavedHeading kind="recipes" id={id} description={description} />
      <Tabs label="How to run it" tabs={tabs} />
      <form method="post" enctype="multipart/form-data" class="card">
        <input type="hidden" name="verb" value={use} />
        <ValueFields wanted={inputs} typed={typed} />
        {use === "schedule" && (
          <Field
            label="When"
            hint={`Cron, or an ISO time for one run, in ${c.var.parts.timezone}. 0 8 * * 1 is Mondays at 8.`}
          >
            <input name="cron" value={typed.text("cron")} required autocomplete="off" />
          </Field>
        )}
        {use !== "plan" && <Limits typed={typed} />}
        <div class="actions">
          <button type="submit" class="primary">
            {USES[use].button}
          </button>
          <span class="quiet">{USES[use].note}</span>
        </div>
        {open && <Readings asked={open} language={c.var.locale.language} />}
      </form>
    </>,
  );
}

async function requestOf(parts: ConsoleParts, recipe: Recipe, typed: Typed) {
  const { conversation, person, profile } = callerOf(parts);
  const inputs: Record<string, unknown> = { ...answeredInputs(parts, recipe, typed), ...givenValues(typed) };
  for (const { name } of recipe.inputs) {
    const [file] = typed.files(VALUE + name);
    if (file) inputs[name] = await readSheet(await file.bytes(), file.name);
  }
  const bundle = parts.library.bundle(recipe, parts.tabs.currentUrl(conversation, profile));
  return { bundle, inputs, conversation, profile, asker: person };
}

type Request = Awaited<ReturnType<typeof requestOf>>;

function unattendedOf({ bundle, inputs, ...by }: Request, typed: Typed): Unattended {
  const maxChange = typed.text("maxChange") === "" ? undefined : Number(typed.text("maxChange"));
  const limits = { maxRows: Number(typed.text("maxRows")), maxChange };
  return { ...by, work: { bundle, inputs }, auto: typed.has("auto") ? { approver: by.asker, limits } : undefined };
}

export function recipeRoutes(): Hono<Env> {
  return new Hono<Env>()
    .get("/recipes/:id", (c) => recipePage(c, c.var.parts.library.recipes.get(c.req.param("id")), new Typed()))
    .post("/recipes/:id", (c) => {
      const { parts } = c.var;
      const { library, schedules, hooks } = parts;
      const recipe = library.recipes.get(c.req.param("id"));
      let open: StoredQuestion | undefined;
      const withRequest = (use: (request: Request, typed: Typed) => unknown) => async (typed: Typed) => {
        const request = await requestOf(parts, recipe, typed);
        try {
          return await use(request, typed);
        } catch (error) {
          const again = { planning: { kind: "recipe", ...request } } as const;
          if (error instanceof AmbiguousCell)
            open = parts.questions.add({ ...error.question, caller: callerOf(parts), again });
          throw error;
        }
      };
      return act(
        c,
        {
          plan: withRequest((request) => toPlan(c, { kind: "recipe", ...request })),
          schedule: withRequest((request, typed) => {
            schedules.add({ ...unattendedOf(request, typed), cron: typed.text("cron") });
            return c.redirect("/console/schedules", 303);
          }),
          hook: withRequest((request, typed) => newHookPage(c, hooks.add(unattendedOf(request, typed)))),
          remove() {
            library.recipes.remove(recipe.id);
            return c.redirect("/console/skills", 303);
          },
        },
        (problem, typed) => recipePage(c, recipe, typed, problem, open),
      );
    });
}
