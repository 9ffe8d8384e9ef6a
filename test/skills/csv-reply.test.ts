import { expect, test } from "bun:test";
import { withFileData } from "../../src/skills/reply/files.ts";
import { recordsOf } from "../../src/skills/reply/records.ts";
import { withBytes } from "../support/sheets.ts";
import { imported } from "../support/skills.ts";

async function recordsIn(contentType: string, encoding?: string) {
  const api = { method: "GET", baseUrl: "https://supplier.example.com", path: "/list.csv" };
  const [skill] = (await imported({ id: "feed", description: "A list", api, response: { type: "csv", encoding } }))
    .skills;
  const ok = { kind: "ok", status: 200, headers: { "content-type": contentType } };
  const body = withBytes("SKU,Title\nA-1,<b1b3b0fc>").toString("base64");
  return recordsOf(skill, (await withFileData(skill, ok, { body, binary: true })).data);
}

test("a CSV reply is read in its skill's encoding, or else its charset, and is never guessed at", async () => {
  const records = [{ SKU: "A-1", Title: "背包" }];
  expect(await recordsIn("text/csv; charset=GB2312")).toEqual(records);
  expect(await recordsIn("text/csv; charset=iso-8859-1", "gbk")).toEqual(records);
  await expect(recordsIn("text/csv")).rejects.toThrow(/row 2, column "Title".*cannot be read/);
});
