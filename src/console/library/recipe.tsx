/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { Hono } from "hono";
import { AmbiguousCell, readSheet } from "../../datastore/index.ts";
import type { Recipe } from "../../jobs/index.ts";
import type { Unattended } from "../../jobs/schedules/index.ts";
import { worded } from "../../messages/index.ts";
import type { StoredQuestion } from "../../tools/index.ts";
import { type Say, sayIn } from "../../tools/wording/index.ts";
import { act, Typed } from "../form.ts";
import { toPlan } from "../jobs/routes.ts";
import { type ConsoleParts, callerOf, type Env, type Visit } from "../parts.ts";
import { Tabs } from "../ui/blocks.tsx";
import { Field, givenValues, VALUE, ValueFields } from "../ui/controls.tsx";
import { page } from "../ui/page.tsx";
import { newHookPage } from "../unattended.tsx";
import { SavedHeading } from "./heading.tsx";
import { answeredInputs, Readings } from "./readings.tsx";

const USES = ["plan", "schedule", "hook"] as const;

function Limits({ typed, say }: { typed: Typed; say: Say }) {
  return (
    <>
      <label class="check">
        <input type="checkbox" name="auto" checked={typed.has("auto")} /> {say("recipePage.auto")}
      </label>
      <div class="fields limits">
        <Field label={say("recipePage.maxRows")} hint={say("recipePage.maxRowsHint")}>
          <input name="maxRows" value={typed.text("maxRows")} type="number" min={1} />
        </Field>
        <Field label={say("recipePage.maxChange")} hint={say("recipePage.maxChangeHint")}>
          <input name="maxChange" value={typed.text("maxChange")} type="number" min={0} step="any" />
        </Field>
      </div>
    </>
  );
}

function recipePage(c: Visit, recipe: Recipe, typed: Typed, problem?: string, open?: StoredQuestion): Response {
  const { id, description, inputs } = recipe;
  const say = sayIn(c.var.locale.language);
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
        <ValueFields wanted={inputs} typed={typed} say={say} />
        {use === "schedule" && (
          <Field label={say("recipePage.when")} hint={say("recipePage.whenHint", { zone: c.var.locale.timezone })}>
            <input name="cron" value={typed.text("cron")} required autocomplete="off" />
          </Field>
        )}
        {use !== "plan" && <Limits typed={typed} say={say} />}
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
  typed: Typed,
) {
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
            schedules.add({
              ...unattendedOf(request, typed),
              cron: typed.text("cron"),
              timezone: c.var.locale.timezone,
            });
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
