/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import type { Recipe } from "../../jobs/index.ts";
import { type Language, message, worded } from "../../messages/index.ts";
import type { StoredQuestion } from "../../tools/index.ts";
import type { FormValues } from "../form.ts";
import type { ConsoleParts } from "../parts.ts";

/** A button for each reading of an ambiguous cell. Each sends its form again. */
export function Readings({ asked, language }: { asked: StoredQuestion; language: Language }) {
  return (
    <>
      <input type="hidden" name="question" value={asked.id} />
      <p>{worded(message("cell.ask"), language)}</p>
      <div class="actions">
        {asked.choices.map(({ label }, at) => (
          <button type="submit" name="reading" value={at}>
            {label}
          </button>
        ))}
      </div>
    </>
  );
}

/** Takes a form's answer, and gives the files that were asked about, since a page cannot fill a file field in again. */
export function answeredInputs(
  { questions }: Pick<ConsoleParts, "questions">,
  recipe: Pick<Recipe, "inputs">,
  form: FormValues,
): Record<string, unknown> {
  if (!form.has("question")) return {};
  const open = questions.get(form.text("question"));
  const { again, input, option, answer } = form.has("reading")
    ? questions.answer(open, Number(form.text("reading")))
    : open;
  const earlier = "planning" in again && again.planning.kind === "recipe" ? again.planning.inputs : {};
  const tables = recipe.inputs.filter(({ type }) => type === "table").map(({ name }) => name);
  const kept = Object.entries(earlier).filter(([name]) => tables.includes(name.replace(/\..*/, "")));
  // A schedule or hook does not share the conversation's answers, so it is told.
  const stated = answer && form.text("verb") !== "plan" ? { [`${input}.${option}`]: answer } : {};
  return { ...Object.fromEntries(kept), ...stated };
}
