import { MAX_FILE_BYTES } from "../../datastore/index.ts";
import { decode } from "../../encoding.ts";
import { InputError } from "../../errors.ts";
import { isRecord } from "../../expressions/index.ts";
import { parseSkills } from "../format/parse.ts";
import { checkCount, convertAll, type ImportedFile, rebased } from "./conversion.ts";
import { readCurl } from "./examples/curl.ts";
import { readPostman } from "./examples/postman.ts";
import { readOpenApi } from "./openapi/read.ts";
import { FORMATS, parseData } from "./syntax.ts";

export type { ImportedFile } from "./conversion.ts";
export { toOpenApi } from "./openapi/write.ts";

/**
 * A Markdown fence around the file, as when it is copied from a chat. The line breaks stay, so that an error names the
 * right line.
 */
const FENCED = /^```\w*(\n.*\n)```\s*$/s;
const CURL_COMMAND = /^(\s*(#|```).*\n)*\s*([$>] )?curl(\.exe)?\s/i;

export interface ImportOptions {
  baseUrl?: string;
  /** Reads a HAR file. It is passed in because `learn/`, which does that, is a layer above this one. */
  readHar(value: unknown, name: string, baseUrl?: string): ImportedFile;
}

/** Reads a file of skills, telling its format from its content. Nothing is fetched or run, and nothing is saved. */
export async function readSkillFile(bytes: Uint8Array, name: string, options: ImportOptions): Promise<ImportedFile> {
  const { baseUrl } = options;
  if (bytes.length > MAX_FILE_BYTES) throw new InputError(`${name} is larger than 20 MB. Split it, or record less.`);
  if (baseUrl !== undefined && !/^https?:$/.test(URL.parse(baseUrl)?.protocol ?? "")) {
    throw new InputError(`--base-url must be an http(s) address, such as https://shop.example.com, but is ${baseUrl}.`);
  }
  const text = decodeImport(bytes, name).replace(/\r\n?/g, "\n").replace(FENCED, "$1");
  if (text.trim() === "") throw new InputError(`${name} is empty.`);
  const file = CURL_COMMAND.test(text)
    ? convertAll(readCurl(text, name), baseUrl)
    : readData(await parseData(text, name), name, options);
  if (file.skills.length > 0 || file.recipes.length > 0 || file.resources?.length) return file;
  const reasons = file.skipped.slice(0, 5).map((one) => `\n${one.name}: ${one.reason}`);
  throw new InputError(`${name} holds nothing that can be imported.${reasons.join("")}`);
}

function decodeImport(bytes: Uint8Array, name: string): string {
  const { text, decoded } = decode(bytes);
  if (decoded && !text.includes("\0")) return text;
  const line = text.slice(0, text.search(/[\0\uFFFD]/)).split("\n").length;
  throw new InputError(`${name}, line ${line} is not UTF-8 text. Save the file as UTF-8.`);
}

function readData(value: unknown, name: string, options: ImportOptions): ImportedFile {
  const { baseUrl, readHar } = options;
  const listed = [value].flat();
  const lists = isRecord(value)
    ? [value.skills, value.resources, value.recipes, value.item, isRecord(value.log) && value.log.entries]
    : [value];
  for (const list of lists) if (Array.isArray(list)) checkCount(list.length, name);
  if (listed.some(isRecipe)) return { skills: [], recipes: listed, warnings: [], skipped: [] };
  if (listed.some(isResource)) return { skills: [], resources: listed, recipes: [], warnings: [], skipped: [] };
  const rebase = (skill: unknown): unknown => rebased(skill, baseUrl);
  if (Array.isArray(value)) return readNative(value.map(rebase), name);
  if (!isRecord(value)) throw new InputError(`${name} is not ${FORMATS}.`);
  if ("openapi" in value || "swagger" in value) return convertAll(readOpenApi(value, name, baseUrl), baseUrl);
  if (isRecord(value.collection)) return readData(value.collection, name, options);
  if ("item" in value && "info" in value) return convertAll(readPostman(value, name), baseUrl);
  if ("requests" in value || "_postman_variable_scope" in value) {
    throw new InputError(`${name} is not a Postman 2.1 collection. In Postman, export the collection as v2.1.`);
  }
  if ("log" in value) return readHar(value, name, baseUrl);
  if (Array.isArray(value.skills)) return readNative({ ...value, skills: value.skills.map(rebase) }, name);
  if (!["id", "api", "skills", "resources", "recipes"].some((key) => key in value))
    throw new InputError(`${name} is not ${FORMATS}.`);
  return readNative(rebase(value), name);
}

function isRecipe(value: unknown): boolean {
  return (
    isRecord(value) && !("api" in value) && ["source", "resource", "action", "set", "add"].some((key) => key in value)
  );
}

function isResource(value: unknown): boolean {
  return isRecord(value) && !("api" in value) && ("fields" in value || "list" in value);
}

function readNative(value: unknown, name: string): ImportedFile {
  return { ...parseSkills(value, name), skipped: [] };
}
