import { z } from "zod";
import { InputError, parseInput } from "../../../errors.ts";
import { placeholdersOf } from "../../format/api.ts";
import type { Parameter, Shape } from "../../format/parameter.ts";
import type { Skill } from "../../format/skill.ts";
import { withoutUndefined } from "../../json.ts";
import type { Note } from "../conversion.ts";
import { isBrowserHeader, withDistinctNames } from "../parameters.ts";
import { type Document, type OpenApiOperation, resolve } from "./document.ts";
import { Shapes } from "./shapes.ts";
import { fromSwagger, styleOf } from "./styles.ts";

const FORM = "application/x-www-form-urlencoded";
/** The content types that a skill can send, the best first. */
const ENCODINGS = [
  ["json", /json|\*\/\*/i],
  ["form", /x-www-form-urlencoded/i],
  ["multipart", /multipart\/form-data/i],
] as const;

const serialization = {
  style: z.unknown().optional(),
  explode: z.unknown().optional(),
  collectionFormat: z.unknown().optional(),
};
const encoding = z.record(z.string(), z.object(serialization)).optional().catch(undefined);
const content = z.record(z.string(), z.object({ schema: z.unknown().optional(), encoding }).nullable());

const parameterSchema = z.looseObject({
  name: z.coerce.string(),
  in: z.enum(["query", "path", "header", "cookie", "body", "formData"]),
  required: z.boolean().catch(false),
  content: content.optional(),
  ...serialization,
});

type Declared = z.output<typeof parameterSchema>;

interface Inputs {
  parameters: Parameter[];
  encoding?: Skill["api"]["encoding"];
  body?: string;
  contentType?: string;
}

/** The parameters and body of an operation, in OpenAPI 2 or 3. */
export function inputsOf(
  document: Document,
  operation: OpenApiOperation,
  route: { method: string; path: string },
  note: Note,
): Inputs {
  const shapes = new Shapes(document, note);
  const all = (operation.parameters ?? []).map((node) =>
    parseInput(parameterSchema, resolve(document, node), "a parameter"),
  );
  // An operation's own parameter comes later, and replaces that of its path.
  const declared = [...new Map(all.map((one) => [`${one.in} ${one.name}`, one])).values()];
  const placeholders = placeholdersOf(route.path);
  const plain = declared
    .filter((one) => one.in !== "path" || placeholders.includes(one.name))
    .flatMap((one) => plainParameters(one, document, shapes));
  const undeclared = [...new Set(placeholders)]
    .filter((name) => !plain.some((one) => one.location === "path" && one.name === name))
    .map((name): Parameter => ({ name, location: "path", type: "string", required: true }));
  const media = route.method === "GET" ? {} : mediaOf(document, operation, declared);
  const body = bodyOf(media, shapes);
  const isUpdate = route.method !== "POST" || route.path.endsWith("}");
  const styled = body.parameters.map((one) =>
    body.encoding === "form" ? withStyle(one, document, operation, declared) : one,
  );
  const fields = isUpdate ? styled.map(withoutDefaults) : styled;
  return { ...body, parameters: withDistinctNames([...undeclared, ...plain, ...fields]) };
}

/** Drops the defaults of an update's fields. They are meant for a new record, and would overwrite a field unasked. */
function withoutDefaults<T extends Shape>(shape: T): T {
  const { items, properties } = shape;
  const inner = withoutUndefined({
    items: items && withoutDefaults(items),
    properties: properties?.map(withoutDefaults),
  });
  return { ...shape, ...inner, ...(shape.default !== undefined && { default: undefined }) };
}

function plainParameters(declared: Declared, document: Document, shapes: Shapes): Parameter[] {
  const { name, in: location, description, example } = declared;
  if (location === "body" || location === "formData" || location === "cookie") return [];
  if (location === "header" && (isBrowserHeader(name) || /^(accept|content-type|cookie)$/i.test(name))) return [];
  const schema = declared.schema ?? Object.values(declared.content ?? {})[0]?.schema ?? declared;
  const shape = shapes.of(name, { allOf: [schema], ...withoutUndefined({ description, example }) });
  const required = declared.required || location === "path";
  if (declared.content) {
    const isJson = /json/i.test(Object.keys(declared.content)[0] ?? "") && shape?.type === "array";
    return [{ name, location, required, ...shape, ...(isJson && { style: "json" }) }];
  }
  const style = styleOf(document.swagger ? fromSwagger(declared) : declared, location, shape?.type);
  if (style.style === "form" && style.repeat && shape?.properties?.length) {
    return shape.properties.map((one) => ({
      ...one,
      location,
      required: one.required && required,
      ...(one.type === "array" && { repeat: true }),
    }));
  }
  return [{ name, location, required, ...shape, ...style }];
}

/** Gives a field of a form body the style that the file states for it. */
function withStyle(field: Parameter, document: Document, operation: OpenApiOperation, declared: Declared[]): Parameter {
  const inSwagger = declared.find((one) => one.in === "formData" && one.name === field.name);
  const offered = content.safeParse(resolve(document, operation.requestBody).content).data;
  const stated = inSwagger ? fromSwagger(inSwagger) : offered?.[FORM]?.encoding?.[field.name];
  return stated ? { ...field, ...styleOf(stated, "body", field.type) } : field;
}

/** The schema of the body, by content type. */
function mediaOf(document: Document, operation: OpenApiOperation, declared: Declared[]): Record<string, unknown> {
  const consumes = operation.consumes ?? document.consumes ?? [];
  const body = declared.find((one) => one.in === "body");
  if (body)
    return Object.fromEntries([consumes[0] ? consumes : "application/json"].flat().map((type) => [type, body.schema]));
  const fields = declared.filter((one) => one.in === "formData");
  if (fields.length > 0) {
    const properties = Object.fromEntries(fields.map((field) => [field.name, field]));
    const required = fields.filter((field) => field.required).map(({ name }) => name);
    return {
      [consumes.find((type) => /form/.test(type)) ?? FORM]: { properties, required },
    };
  }
  const offered = parseInput(content, resolve(document, operation.requestBody).content ?? {}, "requestBody.content");
  return Object.fromEntries(Object.entries(offered).map(([type, media]) => [type, media?.schema]));
}

function bodyOf(media: Record<string, unknown>, shapes: Shapes): Inputs {
  const types = Object.keys(media);
  const [known] = ENCODINGS.flatMap(([encoding, pattern]) =>
    types.filter((type) => pattern.test(type)).map((type) => ({ encoding, type })),
  );
  const type = known?.type ?? types[0];
  if (type === undefined) return { parameters: [] };
  const shape = shapes.of("body", media[type]);
  const onlyFiles = known?.encoding === "multipart" && shape?.properties?.length === 0 && shapes.leftOutFiles;
  if (!shape || onlyFiles || !(known || /text|xml/.test(type))) {
    throw new InputError(`its body is a file (${type}), which a skill cannot send`);
  }
  const usual = known && (known.encoding !== "json" || /^(application\/json|\*)/.test(type));
  const sent = { encoding: known?.encoding, contentType: usual ? undefined : type };
  if (known && shape.properties?.length) {
    return { ...sent, parameters: shape.properties.map((property) => ({ ...property, location: "body" })) };
  }
  const whole = known
    ? { type: shape.type ?? (known.encoding === "json" ? undefined : "object"), ...shape }
    : { type: "string" as const };
  return { ...sent, body: "{% $body %}", parameters: [{ name: "body", location: "body", required: true, ...whole }] };
}
