// Bad input, just below and past each stated limit: how long its answer takes, and what it costs a fresh gateway.
import { zipSync } from "fflate";
import { MOST_SECONDS } from "../src/subprocess/index.ts";
import { Pincer } from "../test/support/pincer.ts";
import { workbook } from "../test/support/xlsx.ts";
import { printTable, target, timed } from "./support/measure.ts";
import { megabytes } from "./support/shop.ts";

const MB = 2 ** 20;
const columns = { SKU: "string", Quantity: "number" };
const rowsOf = (rows: unknown, more = {}) => ({ id: "limits", source: { rows }, key: "{% id %}", ...more });
const SHEET = rowsOf("{% $sheet %}", { key: "{% SKU %}", inputs: [{ name: "sheet", type: "table", columns }] });

type Attempt = (pincer: Pincer) => Promise<string>;

async function answerTo(pincer: Pincer, ...args: string[]): Promise<string> {
  const { code, err, out } = await pincer.run(...args);
  return code === 0 ? `Accepted: ${out}` : err || out;
}

const recipe =
  (content: unknown): Attempt =>
  (pincer) =>
    answerTo(pincer, "run", pincer.file("recipe.json", content), "--yes");
const sheet =
  (content: string | Uint8Array): Attempt =>
  (pincer) =>
    answerTo(pincer, "run", pincer.file("recipe.json", SHEET), "--input", `sheet=${pincer.file("sheet", content)}`);
const skills =
  (content: string): Attempt =>
  (pincer) =>
    answerTo(pincer, "skills", "import", pincer.file("skills", content));
const webhook =
  (body: string): Attempt =>
  async (pincer) => {
    const { url, secret } = await pincer.json("hooks", "add", pincer.file("recipe.json", SHEET));
    const response = await fetch(url, { method: "POST", headers: { authorization: `Bearer ${secret}` }, body });
    return `${response.status} ${(await response.json()).error}`;
  };

const lines = (count: number, width = 0): string =>
  `SKU,Quantity\n${Array.from({ length: count }, (_, n) => `${`S${n}`.padEnd(width, "x")},1\n`).join("")}`;
const aliases = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join("\n");
const book = Array.from({ length: 100_000 }, (_, n) => [`S${n}`, 1]);

const CASES: Record<string, () => Attempt> = {
  "CSV of 19 MB, bad last cell": () => sheet(`${lines(100_000, 190)}last,many\n`),
  "CSV of 250,000 rows, bad last cell": () => sheet(`${lines(249_998)}last,many\n`),
  "CSV of 1,000,000 rows": () => sheet(lines(1_000_000)),
  "CSV of 21 MB": () => sheet(lines(100_000, 220)),
  "JSON table of 990,000 objects": () => sheet(`[${"{},".repeat(990_000)}{}]`),
  "JSON table of 4,900,000 objects": () => sheet(`[${"{},".repeat(4.9e6)}{}]`),
  "19 MB of commas": () => sheet(",".repeat(19 * MB)),
  "4,900,000 empty cells": () => sheet(`SKU,Quantity\nlast,many\n${`${",".repeat(49)}\n`.repeat(100_000)}`),
  "19 MB with an open quote": () => sheet(`SKU,Quantity\n"${"x".repeat(19 * MB)}`),
  "Workbook of 100,000 rows, bad last cell": () => sheet(workbook({ a: [["SKU", "Quantity"], ...book, ["z", "x"]] })),
  "Workbook that unpacks to 500 MB": () => sheet(zipSync({ "xl/workbook.xml": new Uint8Array(500 * MB) })),
  "100,001 rows in a job": () => sheet(lines(100_001)),
  "Endless expression": () => recipe(rowsOf("{% ($f := function() { $f() }; $f()) %}")),
  "Expression that doubles a text": () => recipe(rowsOf("{% ($f := function($s) { $f($s & $s) }; $f('x')) %}")),
  "Expression with 10,000,000 items": () => recipe(rowsOf("{% [1..10000000] %}")),
  "Pattern that backtracks": () => recipe(rowsOf("{% $error($string($contains($pad('!', -5000, 'a'), /(a+)+$/))) %}")),
  "JSON nested 1,000,000 deep": () => skills(`${"[".repeat(1e6)}${"]".repeat(1e6)}`),
  "19 MB of empty skills": () => skills(`[${"{},".repeat(6 * MB)}{}]`),
  "JSON of 999,000 values": () => skills(`{"skills":[{"id":"a","junk":[${'{"a":1},'.repeat(499_000)}1]}]}`),
  "A skill with 499,000 empty parameters": () => skills(`{"id":"a","parameters":[${"{},".repeat(499_000)}{}]}`),
  "A recipe with 499,000 empty inputs": () => recipe(rowsOf([], { inputs: Array(499_000).fill({}) })),
  "A skill with 240,000 wrong names": () =>
    skills(`{"id":"a","parameters":[${'{"name":"","type":"string"},'.repeat(240_000)}{}]}`),
  "YAML of 85,000 lines": () => skills(Array.from({ length: 85_000 }, (_, n) => `k${n}: ${"v".repeat(80)}\n`).join("")),
  "YAML with 149,000 faults": () => skills("a: ".repeat(149_000)),
  "YAML with 590,000 faults": () => skills(`a: b\n${"]".repeat(590_000)}`),
  "YAML of one quoted text": () => skills(`a: "${"x\\n".repeat(2.5 * MB)}"`),
  "YAML of 590,000 commas": () => skills(`a: [${",".repeat(590_000)}]`),
  "YAML of one text in 3,000,000 lines": () => skills(`a: |\n${" \n".repeat(3e6)} x`),
  "7 MB of words as skills": () => skills("junk ".repeat(1.5 * MB)),
  "7 MB of YAML signs": () => skills("a: ".repeat(2.5 * MB)),
  "YAML whose aliases multiply": () => skills(`openapi: 3.0.0\na0: &a0 x\n${aliases}`),
  "Webhook of 0.9 MB, nested": () => webhook(`{"sheet":${"[".repeat(45e4)}${"]".repeat(45e4)}}`),
  "Webhook of 2 MB": () => webhook("x".repeat(2 * MB)),
};

const fields = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`f${n}`, {}]));
const openApi = (operations: number, schema: object): Attempt => {
  const post = { requestBody: { content: { "application/json": { schema: { $ref: "#/components/schemas/S" } } } } };
  const paths = Object.fromEntries(Array.from({ length: operations }, (_, n) => [`/p${n}`, { post }]));
  return skills(JSON.stringify({ openapi: "3.0.0", paths, components: { schemas: { S: schema } } }));
};

/** Within every count, and so stopped only by their reader's own limits. */
const SWELLING: Record<string, () => Attempt> = {
  "OpenAPI, 9,999 operations of 500 fields": () => openApi(9999, { properties: fields(500) }),
  "OpenAPI, an enum of 500,000 used 9,999 times": () =>
    openApi(9999, { properties: { a: { enum: [...Array(5e5).keys()] } } }),
  "Workbook of 30,000,000 nested tags": () => sheet(workbook({ a: "<a>".repeat(30e6) })),
  "CSV of 4,000,000 stray quotes": () => sheet(`SKU,Quantity\n${'"a"b'.repeat(4e6)}`),
};

async function measure(title: string, cases: Record<string, () => Attempt>, seconds: number): Promise<void> {
  const results = [];
  for (const [name, prepare] of Object.entries(cases)) {
    const attempt = prepare();
    await using pincer = new Pincer();
    const { pid } = await pincer.serve();
    let answer = "";
    const ms = await timed(async () => {
      answer = await attempt(pincer);
    });
    results.push({ name, ms, peak: megabytes(pid, "VmHWM"), answer: answer.trim().slice(0, 130) });
  }
  printTable(title, [
    ["", "ms", "The gateway's peak, MB", "Answer"],
    ...results.map((result) => Object.values(result)),
  ]);
  target("The slowest answer, s", Math.max(...results.map(({ ms }) => ms)) / 1000, { atMost: seconds });
  target("The gateway's peak, MB", Math.max(...results.map(({ peak }) => peak)), { atMost: 512 });
}

await measure("At the stated limits, one run each", CASES, 5);
await measure("Files that swell as they are read", SWELLING, MOST_SECONDS + 2);
