import { expect, test } from "bun:test";
import { AmbiguousCell, typeTable } from "../../../src/datastore/index.ts";
import { tableOf, withBytes } from "../../support/sheets.ts";

const TITLES = { SKU: "string", Title: "string" } as const;
const titled = (hex) => withBytes(`SKU,Title,Quantity\r\nA-1,Plain,4\r\nA-2,<${hex}>,9\r\n`);

test.each([
  ["gbk", "T恤", "54d0f4"],
  ["big5", "背包", "ad49a55d"],
  ["shift_jis", "テント", "836583938367"],
  ["windows-1250", "Łódź", "a3f3649f"],
  ["windows-1251", "Рюкзак", "d0feeae7e0ea"],
  ["windows-1252", "Größe", "4772f6df65"],
])("a cell in %s is asked about with its right reading on offer, and then read so", async (encoding, title, hex) => {
  const error = await tableOf(titled(hex), TITLES).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(AmbiguousCell);
  expect(error.message).toMatch(/row 3, column "Title".*sheet\.encoding=/);
  expect(error.question.choices.find(({ value }) => value === encoding).label).toStartWith(`${title} (`);
  for (const options of [{ encoding }, { remembered: { encoding } }]) {
    expect((await tableOf(titled(hex), TITLES, options)).rows[1]).toEqual(["A-2", title]);
  }
  expect((await tableOf(titled(hex), { SKU: "string", Quantity: "number" })).rows).toEqual([
    ["A-1", 4],
    ["A-2", 9],
  ]);
});

test("a header that does not decode is asked about, unless the recipe does without it", async () => {
  const file = withBytes("SKU,<cafdc1bf>\nA-1,4");
  const columns = { SKU: "string", 数量: "number" } as const;
  await expect(tableOf(file, columns)).rejects.toThrow(/row 1, column 2.*encoding=gbk" → 数量/);
  expect((await tableOf(file, columns, { encoding: "gbk" })).rows).toEqual([["A-1", 4]]);
  expect((await tableOf(file, { SKU: "string" })).rows).toEqual([["A-1"]]);
});

test("a stated encoding holds for bytes that are UTF-8 by chance, a remembered one does not, and a mark beats both", async () => {
  const titleIn = async (file, options) => (await tableOf(file, TITLES, options)).rows[1][1];
  expect(await titleIn(titled("c3ab"), { encoding: "gbk" })).toBe("毛");
  expect(await titleIn(titled("c3ab"), { remembered: { encoding: "gbk" } })).toBe("ë");
  expect(await titleIn(Buffer.concat([withBytes("<efbbbf>"), titled("c3ab")]), { encoding: "gbk" })).toBe("ë");
});

test("a remembered encoding that does not fit asks again, and a stated one is refused", async () => {
  await expect(tableOf(titled("436166e9"), TITLES, { remembered: { encoding: "gbk" } })).rejects.toBeInstanceOf(
    AmbiguousCell,
  );
  const error = await tableOf(titled("436166e9"), TITLES, { encoding: "gbk" }).catch((thrown) => thrown);
  expect(error).not.toBeInstanceOf(AmbiguousCell);
  expect(error.message).toContain("Café (Windows-1252)");
});

test("UTF-16 with no mark is asked about", async () => {
  const file = Buffer.from("SKU,Title\nA-1,Tent", "utf16le");
  await expect(tableOf(file, TITLES)).rejects.toThrow("sheet.encoding=utf-16le");
  expect((await tableOf(file, TITLES, { encoding: "utf-16le" })).rows).toEqual([["A-1", "Tent"]]);
});

test("a character that was lost before the file came is refused", async () => {
  await expect(tableOf("\uFEFFSKU,Title\nA-1,Caf\uFFFD", TITLES)).rejects.toThrow(/row 2.*cannot be read/);
});

test("a sheet as the first release stored it still opens", () => {
  const stored = '{"kind":"sheet","name":"a.csv","tabs":[{"name":"a.csv","rows":[["SKU","Title"],["A-1","背包"]]}]}';
  expect(typeTable(JSON.parse(stored), TITLES, { name: "sheet", encoding: "gbk" }).lines).toEqual([
    { row: 2, values: { SKU: "A-1", Title: "背包" } },
  ]);
});
