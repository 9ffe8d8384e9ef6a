import { expect, test } from "bun:test";
import { REFERENCE, referencePage } from "../scripts/reference/page.ts";

test("the reference says what the definitions say", async () => {
  const remedy = "docs/reference.md is stale. Run scripts/write-reference, and commit the page.";
  expect(await Bun.file(REFERENCE).text(), remedy).toBe(await referencePage());
});
