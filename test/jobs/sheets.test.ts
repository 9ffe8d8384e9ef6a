import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { DAY } from "../../src/clock.ts";
import { readSheet } from "../../src/datastore/index.ts";
import { openDatabase } from "../../src/db/index.ts";
import { Change } from "../../src/jobs/recipe/change.ts";
import { cellOf } from "../../src/jobs/sheets/cells.ts";
import { readEdits } from "../../src/jobs/sheets/edits.ts";
import { Exports } from "../../src/jobs/sheets/index.ts";
import { resourceSchema } from "../../src/resources/index.ts";
import { fileOf, linesOf } from "../support/exports.ts";
import { workbook } from "../support/xlsx.ts";

const word = fc.stringMatching(/^[a-z帐é][a-z ,;"]{0,6}[a-z]$/);
const awkward = fc.constantFrom(
  "007",
  "=1+1",
  "-5",
  "'90s",
  "#N/A",
  "a\r\nb",
  " x ",
  "_x000D_",
  "1e5",
  "null",
  "Total",
  "[a]",
);
const EDITS = {
  string: word,
  integer: fc.integer(),
  money: fc.integer({ min: 0, max: 1e9 }).map((cents) => cents / 100),
  boolean: fc.boolean(),
  date: fc.integer({ min: 0, max: 30_000 }).map((days) => new Date(days * DAY).toISOString().slice(0, 10)),
  datetime: fc.integer({ min: 0, max: 2e9 }).map((time) => new Date(time * 1000).toISOString().replace(".000", "")),
  set: fc.uniqueArray(word, { minLength: 1, maxLength: 3 }),
  list: fc.array(fc.oneof(word, fc.integer()), { minLength: 1, maxLength: 3 }),
  json: fc.record({ a: word, b: fc.array(fc.integer(), { maxLength: 2 }) }, { noNullPrototype: true }),
};
const HELD = {
  ...EDITS,
  string: fc.oneof(awkward, fc.string({ unit: "grapheme" })),
  set: fc.array(fc.oneof(awkward, word)),
};
const names = Object.keys(EDITS);

const resource = resourceSchema.parse({
  id: "things",
  key: "{% id %}",
  fields: Object.fromEntries(names.map((type) => [type, { type }])),
  list: { skill: "list" },
});
const change = new Change(
  { recipe: { id: "import", inputs: [], resource: "things" }, resource, skills: [] },
  "recipe",
  {},
);
const target = { resource: "things", site: "https://shop.example.com", profile: "default" };

function openExports() {
  const time = { now: 0 };
  const exports = new Exports(openDatabase(":memory:"), { now: () => time.now } as any);
  return {
    time,
    exports,
    async write(format: "csv" | "xlsx", rows: any[]) {
      const records = rows.map((row, at) => ({ key: `0${at}`, row }));
      return Buffer.from(
        await exports.write({ ...target, ref: "things", filter: {}, fields: names, format }, resource, records),
      );
    },
    async read(content: Uint8Array | string) {
      const sheet = await readSheet(Buffer.from(content), "back");
      return readEdits(sheet, { change, exports, target, options: { name: "sheet" }, creates: false });
    },
  };
}

test.each(["csv"] as const)("in %s, any values come back unedited, and one edit is the only change", async (format) => {
  const { write, read } = openExports();
  const row = fc.record(
    Object.fromEntries(Object.entries(HELD).map(([name, value]) => [name, fc.option(value as any)])),
  );
  const edit = fc.constantFrom(...names).chain((name) => fc.tuple(fc.constant(name), EDITS[name]));
  const property = fc.asyncProperty(
    fc.array(row, { minLength: 1, maxLength: 4 }),
    edit,
    async (rows, [name, value]) => {
      const content = await write(format, rows);
      const untouched = await read(content);
      expect([untouched.edits.map(({ values }) => values), untouched.spoilt]).toEqual([rows.map(() => ({})), []]);

      fc.pre(change.differs(name, rows[0]![name], value));
      const lines = await linesOf(content);
      lines[0]![name] = cellOf(resource.fields[name], value);
      const { edits } = await read(await fileOf(format, lines));
      expect(edits.map(({ values }) => values)).toEqual(rows.map((_, at) => (at === 0 ? { [name]: value } : {})));
    },
  );
  await fc.assert(property, { seed: 15, numRuns: 60 });
});

test("a formula's error is not taken for an emptied cell, nor a text that Excel has cut for an edited one", async () => {
  const { write, read } = openExports();
  const [line] = await linesOf(await write("xlsx", [{ money: 5, integer: 3, string: "x".repeat(40_000) }]));
  const cells = [{ type: "e", xml: "<v>#N/A</v>" }, null, line!.string, line!._export];
  const { edits, spoilt } = await read(workbook({ Export: [["money", "integer", "string", "_export"], cells] }));
  expect([edits[0]!.values, spoilt.map(({ column }) => column)]).toEqual([{ integer: null }, ["money", "string"]]);
});

test("an export is kept for 180 days", async () => {
  const { time, exports, write, read } = openExports();
  const content = await write("csv", [{ integer: 1 }]);
  time.now = 180 * DAY;
  exports.sweep();
  expect((await read(content)).exports).toHaveLength(1);
  time.now++;
  exports.sweep();
  await expect(read(content)).rejects.toThrow("Export again");
});
