import { MAX_FILE_BYTES } from "../../datastore/index.ts";
import { decode } from "../../datastore/sheets/encoding.ts";
import { InputError, messageOf } from "../../errors.ts";
import { isRecord } from "../../expressions/index.ts";
import { parseSkills } from "../format/parse.ts";
import { finish, type ImportedFile, rebased } from "./conversion.ts";
import { readCurl } from "./examples/curl.ts";
import { readPostman } from "./examples/postman.ts";
import { readHar } from "./har.ts";
import { readOpenApi } from "./openapi/read.ts";

export type { ImportedFile } from "./conversion.ts";
export { toOpenApi } from "./openapi/write.ts";

const FORMATS = "skills as JSON, OpenAPI, a Postman 2.1 collection, HAR or a cURL command";
const CURL_COMMAND = /^(\s*(#|```).*\n)*\s*([$>] )?curl(\.exe)?\s/i;

/** Tells a file's format from its content. Nothing is fetched or run, and nothing is saved. */
export async function readSkillFile(
  bytes: Uint8Array,
  name: string,
  { baseUrl }: { baseUrl?: string } = {},
): Promise<ImportedFile> {
  if (bytes.length > MAX_FILE_BYTES) throw new InputError(`${name} is larger than 20 MB. Split it, or record less.`);
  if (baseUrl !== undefined && !/^https?:$/.test(URL.parse(baseUrl)?.protocol ?? "")) {
    throw new InputError(`--base-url must be an http(s) address, such as https://shop.example.com, but is ${baseUrl}.`);
  }
  const text = (await decode(bytes)).replace(/\r\n?/g, "\n");
  const file = CURL_COMMAND.test(text)
    ? finish(readCurl(text), baseUrl)
    : readData(await parse(text, name), name, baseUrl);
  if (file.skills.length > 0 || file.recipes.length > 0) return file;
  const reasons = file.skipped.slice(0, 5).map((one) => `\n${one.name}: ${one.reason}`);
  throw new InputError(`${name} holds nothing that can be imported.${reasons.join("")}`);
}

async function parse(text: string, name: string): Promise<unknown> {
  const isJson = /^\s*([[{]|\/[/*])/.test(text);
  try {
    if (isJson) return Bun.JSONC.parse(text);
    const yaml = await import("yaml");
    // Through JSON, which refuses an alias that holds itself.
    return JSON.parse(JSON.stringify(yaml.parse(text, { merge: true, logLevel: "error" })));
  } catch (error) {
    const reason = messageOf(error).split("\n")[0]?.replace(/:$/, "");
    throw new InputError(
      isJson ? `${name} is not valid JSON: ${reason}` : `${name} is not ${FORMATS}. As YAML: ${reason}`,
    );
  }
}

function readData(value: unknown, name: string, baseUrl?: string): ImportedFile {
  if (Array.isArray(value))
    return readNative(
      value.map((skill) => rebased(skill, baseUrl)),
      name,
    );
  if (!isRecord(value)) throw new InputError(`${name} is not ${FORMATS}.`);
  if ("openapi" in value || "swagger" in value) return finish(readOpenApi(value, name, baseUrl), baseUrl);
  if (isRecord(value.collection)) return readData(value.collection, name, baseUrl);
  if ("item" in value && "info" in value) return finish(readPostman(value, name), baseUrl);
  if ("log" in value) return readHar(value, name, baseUrl);
  if (Array.isArray(value.skills))
    return readNative({ ...value, skills: value.skills.map((skill) => rebased(skill, baseUrl)) }, name);
  if ("source" in value && !("api" in value)) throw new InputError(`${name} is a recipe. Use pincer recipes import.`);
  if (!["id", "api", "skills"].some((key) => key in value)) throw new InputError(`${name} is not ${FORMATS}.`);
  return readNative(rebased(value, baseUrl), name);
}

function readNative(value: unknown, name: string): ImportedFile {
  return { ...parseSkills(value, name), skipped: [] };
}
