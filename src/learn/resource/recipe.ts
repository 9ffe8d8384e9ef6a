import type { FieldDefinition } from "../../resources/index.ts";
import { idOf, plural } from "../../skills/names.ts";
import type { Fields } from "../values.ts";
import { placeExpression } from "./carrying.ts";
import { expression, type Input, Inputs } from "./inputs.ts";
import type { Learned, Listed } from "./listed.ts";
import { isCounted } from "./meanings.ts";

export interface DraftRecipe {
  id: string;
  description: string;
  inputs: Input[];
  resource: string;
  filter?: Fields;
  join?: { table: string; column: string; on: string };
  add?: Fields;
  set?: Fields;
}

const INPUT_TYPES: Record<FieldDefinition["type"], string> = {
  string: "string",
  integer: "number",
  number: "number",
  money: "number",
  boolean: "boolean",
  date: "date",
  datetime: "string",
  set: "array",
  list: "array",
  json: "object",
};

/** The edit that was shown, for every row that the same filters find. */
export function draftRecipe({ resource, listed, shown, parent }: Learned): DraftRecipe {
  const inputs = new Inputs();
  const filterOf = ({ filters }: Listed, except?: string): Fields => {
    const used = filters.filter(({ name, shown: wasUsed }) => wasUsed && name !== except);
    return Object.fromEntries(
      used.map(({ name, title, type, required, property }) => {
        const input = `$${inputs.declare(name, { type, required, description: title })}`;
        return [name, expression(property ? `$exists(${input}) ? {${JSON.stringify(property)}: ${input}}` : input)];
      }),
    );
  };
  const table =
    parent &&
    inputs.declare("parents", {
      from: { skill: parent.listed.call.skill, args: { ...parent.listed.call.args, ...filterOf(parent.listed) } },
      type: "table",
      required: false,
      description: `The ${plural(parent.listed.name)}`,
      columns: { id: "string" },
    });
  const filter = filterOf(listed, parent?.filter);

  const names = [...new Set(shown.flatMap(({ fields }) => fields))];
  const effects: Pick<DraftRecipe, "add" | "set"> = {};
  for (const name of names) {
    const { type = "string", title = name } = resource.fields[name] ?? {};
    const adds = INPUT_TYPES[type] === "number" && isCounted(name);
    const description = adds ? `What to add to ${title}` : `The new ${title}`;
    const input = inputs.declare(adds ? "amount" : name, { type: INPUT_TYPES[type], required: true, description });
    effects[adds ? "add" : "set"] = { ...effects[adds ? "add" : "set"], [name]: expression(`$${input}`) };
  }
  const [update] = [resource.update ?? []].flat();
  return {
    id: idOf(update?.skill ?? resource.id, ...names),
    description: `Change ${names.join(", ")} of ${plural(listed.name)}`,
    inputs: inputs.list,
    resource: resource.id,
    ...(Object.keys(filter).length > 0 && { filter }),
    ...(table && { join: { table, column: "id", on: expression(placeExpression([parent.on])) } }),
    ...effects,
  };
}
