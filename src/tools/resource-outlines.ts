import { type FieldDefinition, filtersOf, type SavedResource, writtenBy } from "../resources/index.ts";
import { isList, isNumeric } from "../resources/types.ts";
import { type JsonSchema, propertiesSchema } from "../skills/format/json-schema.ts";
import { hostsOf, type Parameter, type Skill } from "../skills/index.ts";
import { oneLine } from "./wording/index.ts";

/** A resource that can be used now, with the skill that lists it. */
export interface Offered extends SavedResource {
  list: Skill;
}

const MOST_VALUES_SHOWN = 12;

/** All that the model needs to write a recipe on a resource, in a few lines. */
export function outlineOf({ ref, resource, list }: Offered, mostValues: number = MOST_VALUES_SHOWN): string {
  const [updated, created] = [writtenBy(resource, "update"), writtenBy(resource, "create")];
  const access = (name: string): string =>
    updated.includes(name) ? "fields" : created.includes(name) ? "only on create" : "read-only";
  const groups = Map.groupBy(Object.entries(resource.fields), ([name]) => access(name));
  const verbs = (["create", "delete"] as const).filter((verb) => resource[verb]);
  const filters = filtersOf(resource, list).map((filter) => filterOutline(filter, mostValues));
  return [
    `Resource ${ref} on ${hostsOf(list).join(", ") || "the current site"}: ${JSON.stringify(oneLine(resource.description, 160))}`,
    ...[...groups].map(([kind, own]) => `${kind}: ${own.map((one) => fieldOutline(...one, mostValues)).join("; ")}`),
    ...(filters.length > 0 ? [`filters: ${filters.join("; ")}`] : []),
    ...(verbs.length > 0 ? [`can ${verbs.join(" and ")}`] : []),
  ].join("\n ");
}

function fieldOutline(name: string, field: FieldDefinition, mostValues: number): string {
  const { type, enum: allowed, labels = {}, choices, unique, description, title } = field;
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const called = typeof title === "object" ? title.en : title;
  const values = allowed?.map((one) => {
    const label = labels[one];
    return label && letters(label) !== letters(String(one)) ? `${one}=${label}` : one;
  });
  const about = description ?? (called && letters(called) !== letters(name) ? called : undefined);
  return [
    /^[a-z_]\w*$/i.test(name) ? name : `\`${oneLine(name, 80)}\``,
    type === "string" ? "text" : type,
    choices && "by name",
    values && someOf(values, mostValues),
    unique && "unique",
    about && `(${oneLine(about, 80)})`,
  ]
    .filter(Boolean)
    .join(" ");
}

function filterOutline(
  { name, required, default: fallback, enum: allowed, description }: Parameter,
  most: number,
): string {
  const about = allowed ? someOf(allowed, most) : description && `(${oneLine(description, 160)})`;
  return [name, required && fallback === undefined && "required", about].filter(Boolean).join(" ");
}

function someOf(values: readonly unknown[], most: number): string {
  const shown = values.slice(0, most).map((value) => oneLine(String(value), 40));
  return [...shown, ...(values.length > most ? ["…"] : [])].join("|");
}

const TEXT = { type: "string" };
const EXPRESSION_OR = (schema: JsonSchema): JsonSchema => ({ anyOf: [schema, TEXT] });
const objectOf = (properties: JsonSchema): JsonSchema => ({ type: "object", properties });
/** Beyond this, naming every field costs more tokens than it saves mistakes. */
const MOST_DECLARED = 30;

/** An object with these keys, or any object where they are none or too many. */
function declared(entries: [string, unknown][]): JsonSchema {
  const properties = Object.fromEntries(entries);
  const count = Object.keys(properties).length;
  return count > 0 && count <= MOST_DECLARED ? objectOf(properties) : { type: "object" };
}

function valueSchema({ type }: FieldDefinition): JsonSchema {
  if (isList(type)) return EXPRESSION_OR({ type: "array", items: TEXT });
  return isNumeric(type) || type === "boolean" ? EXPRESSION_OR({ type: type === "boolean" ? type : "number" }) : TEXT;
}

export function filterSchema(offered: readonly Offered[]): JsonSchema {
  const filters = offered.flatMap(({ resource, list }) => filtersOf(resource, list));
  const bare = filters.map(({ name, type = "string", items }) => ({ name, type, items, required: false }));
  return declared(Object.entries(Object(propertiesSchema(bare).properties)));
}

/** What `plan_batch` declares of a recipe: the form on a resource where there is one, and otherwise that on skills. */
export function recipeSchemaFor(offered: readonly Offered[]): JsonSchema {
  const written = offered.flatMap(({ resource }) =>
    Object.entries(resource.fields).filter(([name]) => writtenBy(resource, "update").includes(name)),
  );
  const call = objectOf({ skill: TEXT, args: { type: "object" }, path: TEXT });
  const onSkills = {
    source: objectOf({ ...Object(call.properties), rows: TEXT }),
    key: TEXT,
    label: TEXT,
    read: call,
    action: call,
    lookups: { type: "object" },
  };
  const onResource = {
    resource: TEXT,
    filter: filterSchema(offered),
    limit: { type: "integer" },
    create: { type: "array", items: { type: "object" } },
    delete: { type: "boolean" },
  };
  const recipe = objectOf({
    description: TEXT,
    ...(offered.length > 0 ? onResource : onSkills),
    where: TEXT,
    texts: { type: "object" },
    set: declared(written.map(([name, field]) => [name, valueSchema(field)])),
    add: declared(written.flatMap(([name, field]) => (isNumeric(field.type) ? [[name, valueSchema(field)]] : []))),
    inputs: { type: "array", items: objectOf({ name: TEXT, type: TEXT, columns: { type: "object" } }) },
    join: objectOf({ table: TEXT, column: TEXT, on: TEXT, where: TEXT, unmatched: TEXT }),
  });
  return { anyOf: [recipe, { type: "string", description: "A saved recipe's id, or any recipe as JSON text" }] };
}
