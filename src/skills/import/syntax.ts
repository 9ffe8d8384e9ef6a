import type { JSONVisitor } from "jsonc-parser";
import { InputError } from "../../errors.ts";

export const FORMATS = "skills or recipes as JSON, OpenAPI, a Postman 2.1 collection, HAR or a cURL command";

/** Parses JSON, which may have comments and trailing commas, or YAML. The subprocess bounds its time and memory. */
export async function parseData(text: string, name: string): Promise<unknown> {
  if (/^\s*([[{]|\/[/*])/.test(text)) return parseJson(text, name);
  return (await import("./yaml.ts")).parseYaml(text, name, FORMATS);
}

async function parseJson(text: string, name: string): Promise<unknown> {
  const { parse, printParseErrorCode, visit } = await import("jsonc-parser");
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
