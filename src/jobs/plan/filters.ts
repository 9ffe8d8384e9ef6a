import { InputError } from "../../errors.ts";
import { dependenciesIn, dependencyText, excerpt, expressionsIn } from "../../expressions/index.ts";
import { message, type Text } from "../../messages/index.ts";
import type { Change } from "../recipe/change.ts";
import { isBlankInput } from "../recipe/inputs.ts";

/**
 * Sees to it that no filter falls away unnoticed, which would plan the whole shop. An optional input may be left out of
 * the source's arguments, and the card then says so.
 */
export async function checkFilters(change: Change): Promise<Text[]> {
  const { recipe, variables } = change;
  const { source, where, join, inputs } = recipe;
  const isAbsent = (name: string | undefined): name is string =>
    inputs.some((input) => input.name === name) && isBlankInput(variables[name ?? ""]);

  for (const { variable, names, optional } of dependenciesIn([where, join?.where, join?.on])) {
    if (optional || names.length > 0 || !isAbsent(variable) || variables[variable] !== undefined) continue;
    const isTable = inputs.some(({ name, type }) => name === variable && type === "table");
    if (!isTable) throw new InputError(message("plan.inputMissing", { name: variable }));
  }

  const rowless = { args: source.args, limit: source.limit, rows: source.verbatim ? undefined : source.rows };
  const leftOut = new Set<string>();
  for (const { source: text, where: inSource } of expressionsIn(rowless, "source")) {
    const place = change.bundle.resource ? onResource(inSource) : inSource;
    const expression = `{%${text}%}`;
    const dependencies = dependenciesIn(expression);
    const field = dependencies.find(({ variable }) => variable === undefined);
    if (field) {
      const name = dependencyText(field);
      throw new InputError(
        `${place}: there is no row yet to have ${name}. Write an input as $${name}, and a text in quotes.`,
      );
    }
    if (inSource.startsWith("source.rows") || dependencies.some(({ optional }) => optional)) continue;
    const absent = dependencies.map(({ variable }) => variable).filter(isAbsent);
    const isBlank = isBlankInput(await change.render(expression, { record: {} }));
    const isTable = (name: string): boolean => Array.isArray(variables[name]);
    if (isBlank && (absent.length === 0 || absent.some(isTable))) {
      throw new InputError(`${place}: {% ${excerpt(text)} %} yields nothing, so the list would not be narrowed by it.`);
    }
    for (const name of absent) leftOut.add(name);
  }
  return leftOut.size > 0 ? [message("plan.unfiltered", { names: [...leftOut].join(", ") })] : [];
}

/** A place in the source, as a recipe on a resource spells it. */
function onResource(place: string): string {
  return place.replace("source.args", "filter").replace("source.rows", "create").replace("source.limit", "limit");
}
