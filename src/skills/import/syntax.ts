import { InputError, messageOf } from "../../errors.ts";
import { checkSize } from "../../expressions/index.ts";

export const FORMATS = "skills or recipes as JSON, OpenAPI, a Postman 2.1 collection, HAR or a cURL command";

/** Real files use one anchor hundreds of times. What the aliases add up to is checked afterwards. */
const MOST_ALIASES = 10_000;

/** JSON, which may have comments and trailing commas, or YAML. */
export function parseData(text: string, name: string): Promise<unknown> {
  return /^\s*([[{]|\/[/*])/.test(text) ? parseJson(text, name) : parseYaml(text, name);
}

async function parseJson(text: string, name: string): Promise<unknown> {
  const { parse, printParseErrorCode } = await import("jsonc-parser");
  const errors: import("jsonc-parser").ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, { allowTrailingComma: true });
  } catch {
    throw new InputError(`${name} is nested too deeply to be read.`);
  }
  const [first] = errors;
  if (!first) return value;
  const lines = text.slice(0, first.offset).split("\n");
  const reason = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  const column = (lines.at(-1)?.length ?? 0) + 1;
  throw new InputError(`${name} is not valid JSON: ${reason} at line ${lines.length}, column ${column}.`);
}

async function parseYaml(text: string, name: string): Promise<unknown> {
  const yaml = await import("yaml");
  let value: unknown;
  try {
    value = yaml.parse(text, { merge: true, logLevel: "error", maxAliasCount: MOST_ALIASES });
  } catch (error) {
    const reason = messageOf(error).split("\n")[0]?.replace(/:$/, "");
    throw new InputError(`${name} is not ${FORMATS}. As YAML: ${reason}.`);
  }
  try {
    checkSize(value);
    return JSON.parse(JSON.stringify(value));
  } catch {
    throw new InputError(`${name}: its YAML aliases hold themselves, or add up to more than 20 MB. Use $ref instead.`);
  }
}
