import { isRecord, render } from "../../expressions/index.ts";
import { checkArguments, type Parameter, type Skill } from "../../skills/index.ts";
import type { Values } from "../job.ts";
import type { Call } from "./schema.ts";

type Property = NonNullable<Parameter["properties"]>[number];

/** The checked arguments of a call for one row. */
export async function argumentsOf(call: Call, skill: Skill, row: unknown, variables: Values): Promise<Values> {
  const args = await render(call.args, row, variables);
  return checkArguments(skill, withEmptyLists(skill.parameters, call.args, isRecord(args) ? args : {}));
}

// JSONata gives nothing for an empty selection, and leaving the argument out would keep the list's last item.
function withEmptyLists(properties: readonly Property[], template: Values, args: Values): Values {
  const filled = { ...args };
  for (const { name, type, properties: inner = [] } of properties) {
    const [part, value] = [template[name], args[name]];
    if (type === "array" && part !== undefined && value === undefined) filled[name] = [];
    else if (isRecord(part) && isRecord(value)) filled[name] = withEmptyLists(inner, part, value);
  }
  return filled;
}
