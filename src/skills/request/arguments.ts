import { InputError } from "../../errors.ts";
import { isRecord, matchesPattern } from "../../expressions/index.ts";
import { placeholdersOf } from "../format/api.ts";
import type { Property, Shape } from "../format/parameter.ts";
import type { Skill } from "../format/skill.ts";
import { isLongInteger, readJson, textOf } from "../json.ts";

export type Arguments = Record<string, unknown>;

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const LONGEST_VALUE_SHOWN = 60;

/** Fills in defaults, gives each value its declared type, and refuses what the skill does not allow. */
export function checkArguments(skill: Skill, args: Arguments): Arguments {
  const { id, parameters } = skill;
  for (const [key, value] of Object.entries(args)) {
    if (value === undefined || parameters.some(({ name }) => name === key)) continue;
    const known = parameters.map(({ name }) => name).join(", ") || "none";
    throw new InputError(`${id}: ${key} is not one of its parameters (${known})`);
  }
  const checked = checkProperties(parameters, args, `${id}: `);
  const segments = placeholdersOf(skill.api.path.replace(/\?.*/s, ""));
  for (const { name, location } of parameters) {
    const value = argument(checked, name);
    // Encoding does not protect dots: the browser would still step out of the path.
    if (segments.includes(name) && /^\.{0,2}$/.test(textOf(value ?? ""))) {
      refuse(`${id}: ${name}`, "is part of the path, and needs a value other than dots", value ?? "");
    }
    if (location === "header" && value !== undefined) checkHeader(textOf(value), `${id}: ${name}`);
  }
  return checked;
}

/** Reads an argument as an own property, since a parameter may be called `constructor`. */
export function argument(args: Arguments, name: string): unknown {
  return Object.hasOwn(args, name) ? args[name] : undefined;
}

export function checkHeader(value: string, field: string): string {
  return /^[\t\x20-\x7e\xa0-\xff]*$/.test(value) ? value : refuse(field, "must be one line of Latin text", value);
}

function checkProperties(properties: readonly Property[], values: Arguments, prefix: string): Arguments {
  const checked: Arguments = {};
  for (const property of properties) {
    const { name, required } = property;
    const given = argument(values, name);
    const value = given === undefined ? property.default : given;
    if (value !== undefined) checked[name] = checkValue(property, value, prefix + name);
    else if (required) throw new InputError(`${prefix}${name} is required`);
  }
  return checked;
}

function checkValue(shape: Shape, given: unknown, field: string): unknown {
  if (given === null || (given === "null" && shape.type !== undefined && shape.type !== "string")) return null;
  const value = typed(shape, given, field);
  checkLimits(shape, value, field);
  return value;
}

function typed(shape: Shape, value: unknown, field: string): unknown {
  switch (shape.type) {
    case undefined:
      return value;
    case "string":
      return typeof value === "object" ? refuse(field, "must be text", value) : String(value);
    case "number": {
      const text = typeof value === "object" ? "" : String(value).trim();
      if (!NUMBER.test(text) || !Number.isFinite(Number(text))) refuse(field, "must be a number", value);
      return typeof value === "string" && isLongInteger(text) ? text : Number(text);
    }
    case "boolean": {
      const flag = typeof value === "string" ? readJson(value.toLowerCase()) : value;
      return typeof flag === "boolean" ? flag : refuse(field, "must be true or false", value);
    }
    case "array":
      return listOf(shape, value).map((item, at) => checkValue(shape.items ?? {}, item, `${field}[${at}]`));
    case "object": {
      const object = typeof value === "string" ? readJson(value) : value;
      if (!isRecord(object)) refuse(field, "must be an object", value);
      return { ...object, ...checkProperties(shape.properties ?? [], object, `${field}.`) };
    }
  }
}

/** Reads a list, which a command line gives as JSON or as numbers with commas. Any other value is a list of one. */
function listOf({ items }: Shape, value: unknown): unknown[] {
  if (typeof value !== "string") return Array.isArray(value) ? value : [value];
  const parsed = value.startsWith("[") ? readJson(value) : undefined;
  if (Array.isArray(parsed)) return parsed;
  return items?.type === "number" ? value.split(",") : [value];
}

function checkLimits({ enum: allowed, validation = {} }: Shape, value: unknown, field: string): void {
  const { min, max, minLength, maxLength, pattern } = validation;
  if (allowed?.length && ![value].flat().every((item) => allowed.some((one) => textOf(one) === textOf(item)))) {
    refuse(field, `must be one of ${allowed.map(textOf).join(", ")}`, value);
  }
  if (typeof value === "number") {
    if (min !== undefined && value < min) refuse(field, `must be at least ${min}`, value);
    if (max !== undefined && value > max) refuse(field, `must be at most ${max}`, value);
  }
  if ((typeof value === "string" || Array.isArray(value)) && (minLength ?? maxLength) !== undefined) {
    const { length } = [...value];
    const unit = typeof value === "string" ? "characters" : "items";
    if (length < (minLength ?? 0)) refuse(field, `must have at least ${minLength} ${unit}`, value);
    if (length > (maxLength ?? Infinity)) refuse(field, `must have at most ${maxLength} ${unit}`, value);
  }
  if (typeof value === "string" && pattern && !matchesPattern(pattern, value)) {
    refuse(field, `must match ${pattern}`, value);
  }
}

function refuse(field: string, rule: string, value: unknown): never {
  const shown = JSON.stringify(value);
  const short = shown.length > LONGEST_VALUE_SHOWN ? `${shown.slice(0, LONGEST_VALUE_SHOWN)}…` : shown;
  throw new InputError(`${field} ${rule}, but is ${short}`);
}
