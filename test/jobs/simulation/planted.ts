import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ROOT } from "../../support/basics.ts";

const JOBS = join(ROOT, "src/jobs");

/** Loads a copy of src/jobs in which one piece of one file is replaced. */
export async function withBug(file: string, right: string, wrong: string) {
  if (!readFileSync(join(JOBS, file), "utf8").includes(right)) throw new Error(`${file} no longer has: ${right}`);
  const copy = mkdtempSync(join(tmpdir(), "pincer-planted-"));
  for (const name of new Bun.Glob("**/*.ts").scanSync(JOBS)) {
    const source = readFileSync(join(JOBS, name), "utf8").replace(
      /(?<=\b(?:from|import) )"([^"]+)";/g,
      (whole, specifier) => {
        const path = Bun.resolveSync(specifier, dirname(join(JOBS, name)));
        return path.startsWith(JOBS) ? whole : `${JSON.stringify(path)};`;
      },
    );
    mkdirSync(dirname(join(copy, name)), { recursive: true });
    writeFileSync(join(copy, name), name === file ? source.replace(right, wrong) : source);
  }
  try {
    return await import(join(copy, "index.ts"));
  } finally {
    rmSync(copy, { recursive: true });
  }
}
