import type { JSONVisitor } from "jsonc-parser";
import { InputError, messageOf } from "../../errors.ts";
import { checkSize } from "../../expressions/index.ts";

export const FORMATS = "skills or recipes as JSON, OpenAPI, a Postman 2.1 collection, HAR or a cURL command";

/** Real files use one anchor hundreds of times. What the aliases add up to is checked afterwards. */
const MOST_ALIASES = 10_000;

/** A parsed value takes far more memory than its text, and more again in YAML. */
const MOST_VALUES = { JSON: 1_000_000, YAML: 300_000 };

function tooMany(name: string, format: keyof typeof MOST_VALUES): InputError {
  const most = MOST_VALUES[format].toLocaleString("en");
  return new InputError(`${name} holds more than ${most} values, the limit for ${format}. Split it.`);
}

/** JSON, which may have comments and trailing commas, or YAML. */
export function parseData(text: string, name: string): Promise<unknown> {
  return /^\s*([[{]|\/[/*])/.test(text) ? parseJson(text, name) : parseYaml(text, name);
}

async function parseJson(text: string, name: string): Promise<unknown> {
  const { createScanner, parse, printParseErrorCode, visit } = await import("jsonc-parser");
  const scanner = createScanner(text, true);
  for (let count = 0; scanner.getPosition() < text.length; ) {
    scanner.scan();
    if ("[{,".includes(text.charAt(scanner.getTokenOffset())) && ++count > MOST_VALUES.JSON)
      throw tooMany(name, "JSON");
  }
  const onError: JSONVisitor["onError"] = (code, _offset, _length, line, column) => {
    const reason = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
    throw new InputError(
      `${name} is not valid JSON: ${reason.toLowerCase()} at line ${line + 1}, column ${column + 1}.`,
    );
  };
  try {
    visit(text, { onError }, { allowTrailingComma: true });
    return parse(text);
  } catch (error) {
    throw error instanceof RangeError ? new InputError(`${name} is nested too deeply to be read.`) : error;
  }
}

async function parseYaml(text: string, name: string): Promise<unknown> {
  if (text.split(/[\n[{,]|- /, MOST_VALUES.YAML + 1).length > MOST_VALUES.YAML) throw tooMany(name, "YAML");
  const yaml = await import("yaml");
  let value: unknown;
  try {
    // The library's own check of keys compares each with every other.
    const document = yaml.parseDocument(text, { merge: true, logLevel: "error", uniqueKeys: false });
    if (document.errors[0]) throw document.errors[0];
    yaml.visit(document, { Map: (_, { items }) => checkKeys(items.map(({ key }) => String(key))) });
    value = document.toJS({ maxAliasCount: MOST_ALIASES });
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

/** Of two equal keys one would be lost, and with it perhaps an operation. */
function checkKeys(keys: string[]): void {
  const seen = new Set<string>();
  for (const key of keys) {
    if (seen.has(key)) throw new InputError(`the key ${key} is used twice`);
    seen.add(key);
  }
}
