import { expect, test } from "bun:test";
import { join } from "node:path";
import { ROOT } from "../support/basics.ts";

test("every .tsx file names its JSX runtime, since a gateway may start in a folder without our tsconfig.json", async () => {
  const files = [...new Bun.Glob("src/**/*.tsx").scanSync(ROOT)];
  expect(files).not.toBeEmpty();
  for (const file of files) {
    const [first] = (await Bun.file(join(ROOT, file)).text()).split("\n");
    expect(first, file).toBe("/** @jsxRuntime automatic @jsxImportSource hono/jsx */");
  }
});
