/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { Hono } from "hono";
import { AmbiguousCell, readSheet } from "../../datastore/index.ts";
import type { Recipe } from "../../jobs/index.ts";
import type { Unattended } from "../../jobs/schedules/index.ts";
import { worded } from "../../messages/index.ts";
import { bundleFor } from "../../tools/definitions/plan-batch.ts";
import type { StoredQuestion } from "../../tools/index.ts";
import type { Say } from "../../tools/wording/index.ts";
import { FormValues, handleForm } from "../form.ts";
import { toPlan } from "../jobs/routes.ts";
import { type ConsoleParts, callerOf, type Env, type Visit } from "../parts.ts";
import { Tabs } from "../ui/blocks.tsx";
import { FormField, givenValues, VALUE, ValueFields } from "../ui/controls.tsx";
import { page } from "../ui/page.tsx";
import { newHookPage } from "../unattended.tsx";
import { SavedHeading } from "./heading.tsx";
import { answeredInputs, Readings } from "./readings.tsx";

const USES = ["plan", "schedule", "hook"] as const;

function Limits({ form, say }: { form: FormValues; say: Say }) {
  return (
    <>
      <label class="check">
        <input type="checkbox" name="auto" checked={form.has("auto")} /> {say("recipePage.auto")}
      </label>
      <div class="fields limits">
        <FormField label={say("recipePage.maxRows")} hint={say("recipePage.maxRowsHint")}>
          <input name="maxRows" value={form.text("maxRows")} type="number" min={1} />
        </FormField>
        <FormField label={say("recipePage.maxChange")} hint={say("recipePage.maxChangeHint")}>
          <input name="maxChange" value={form.text("maxChange")} type="number" min={0} step="any" />
        </FormField>
      </div>
    </>
  );
}

function recipePage(c: Visit, recipe: Recipe, form: FormValues, problem?: string, open?: StoredQuestion): Response {
  const { id, description, inputs } = recipe;
  const { say } = c.var;
  const asked = c.req.query("use");
  const use = asked === "schedule" || asked === "hook" ? asked : "plan";
  const tabs = USES.map((name) => ({
    name: say("recipePage.tab", { use: name }),
    href: `?use=${name}`,
    current: name === use,
  }));
  return page(
    c,
    { title: id, section: "skills", problem: open ? worded(open.text, c.var.locale.language) : problem },
    <>
      <SavedHeading c={c} kind="recipes" id={id} description={description} />
      <Tabs label={say("recipePage.how")} tabs={tabs} />
      <form method="post" enctype="multipart/form-data" class="card">
        <input type="hidden" name="verb" value={use} />
        <ValueFields parameters={inputs} form={form} say={say} />
        {use === "schedule" && (
          <FormField label={say("recipePage.when")} hint={say("recipePage.whenHint", { zone: c.var.locale.timezone })}>
            <input name="cron" value={form.text("cron")} required autocomplete="off" />
          </FormField>
        )}
        {use !== "plan" && <Limits form={form} say={say} />}
        <div class="actions">
          <button type="submit" class="primary">
            {say("recipePage.button", { use })}
          </button>
          <span class="quiet">{say("recipePage.note", { use })}</span>
        </div>
        {open && <Readings asked={open} language={c.var.locale.language} />}
      </form>
    </>,
  );
}

async function requestOf(
  parts: Pick<ConsoleParts, "chat" | "questions" | "library" | "tabs">,
  recipe: Recipe,
  form: FormValues,
) {
  const caller = callerOf(parts);
  const { conversation, person, profile } = caller;
  const inputs: Record<string, unknown> = { ...answeredInputs(parts, recipe, form), ...givenValues(form) };
  for (const { name } of recipe.inputs) {
    const [file] = form.files(VALUE + name);
    if (file) inputs[name] = await readSheet(await file.bytes(), file.name);
  }
  const bundle = bundleFor(parts, caller, recipe);
  return { bundle, inputs, conversation, profile, asker: person };
}

type RecipeRequest = Awaited<ReturnType<typeof requestOf>>;

function unattendedOf({ bundle, inputs, ...by }: RecipeRequest, form: FormValues): Unattended {
  const maxChange = form.text("maxChange") === "" ? undefined : Number(form.text("maxChange"));
  const limits = { maxRows: Number(form.text("maxRows")), maxChange };
  return { ...by, work: { bundle, inputs }, auto: form.has("auto") ? { approver: by.asker, limits } : undefined };
}

export function recipeRoutes(): Hono<Env> {
  return new Hono<Env>()
    .get("/recipes/:id", (c) => recipePage(c, c.var.parts.library.recipes.get(c.req.param("id")), new FormValues()))
    .post("/recipes/:id", (c) => {
      const { parts } = c.var;
      const { library, schedules, hooks } = parts;
      const recipe = library.recipes.get(c.req.param("id"));
      let open: StoredQuestion | undefined;
      const withRequest = (use: (request: RecipeRequest, form: FormValues) => unknown) => async (form: FormValues) => {
        const request = await requestOf(parts, recipe, form);
        try {
          return await use(request, form);
        } catch (error) {
          const again = { planning: { kind: "recipe", ...request } } as const;
          if (error instanceof AmbiguousCell)
            open = parts.questions.add({ ...error.question, caller: callerOf(parts), again });
          throw error;
        }
      };
      return handleForm(
        c,
        {
          plan: withRequest((request) => toPlan(c, { kind: "recipe", ...request })),
          schedule: withRequest((request, form) => {
            schedules.add({
              ...unattendedOf(request, form),
              cron: form.text("cron"),
              timezone: c.var.locale.timezone,
            });
            return c.redirect("/console/schedules", 303);
          }),
          hook: withRequest((request, form) => newHookPage(c, hooks.add(unattendedOf(request, form)))),
          remove() {
            library.recipes.remove(recipe.id);
            return c.redirect("/console/skills", 303);
          },
        },
        (problem, form) => recipePage(c, recipe, form, problem, open),
      );
    });
}
