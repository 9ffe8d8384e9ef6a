// Slow: it starts readers, and lets one swell to its memory limit.
import { expect, test } from "bun:test";
import { join } from "node:path";
import { InputError } from "../../src/errors.ts";
import { readInSubprocess } from "../../src/subprocess/index.ts";

const read = (what: string, text = "") =>
  readInSubprocess<any>(join(import.meta.dir, "script.ts"), "stock.csv", what, new TextEncoder().encode(text));

test("a large file comes back whole, from a process that holds no secret", async () => {
  process.env.PINCER_PARENT_SECRET = "secret";
  const text = "größe,数量\n".repeat(500_000);
  const result = await read("echo", text).finally(() => delete process.env.PINCER_PARENT_SECRET);
  expect([result.text === text, result.token]).toEqual([true, undefined]);
});

test.each([
  ["refuse", "It is wrong.", true],
  ["swell", "stock.csv takes more than 15 seconds or 1000 MB of memory to read. Split it", true],
  ["crash", "Reading stock.csv was cut short", false],
])("a reader that is made to %s gives a clear error", async (what, message, ofInput) => {
  const error = await read(what).catch((error) => error);
  expect(error.message).toContain(message);
  expect(error instanceof InputError).toBe(ofInput);
});
