// Prints the test files that `scripts/test --quick` runs: those that cannot start a browser, and are not marked slow.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The ways to a browser: its driver, Pincer's connection to it, a whole gateway, and Pincer's own program. */
const STARTS_A_BROWSER = /^puppeteer-core$|\/src\/(browser\/connection\/|gateway\/index\.ts|program\.ts)/;
/** A file that takes several seconds says why, in a comment that starts like this. */
const MARKED_SLOW = /^\/\/ Slow: /m;

const transpiler = new Bun.Transpiler({ loader: "ts" });

function isQuick(file: string, seen = new Set<string>()): boolean {
  if (seen.has(file)) return true;
  seen.add(file);
  const source = readFileSync(file, "utf8");
  const imports = transpiler.scanImports(source).map(({ path }) => path);
  if (MARKED_SLOW.test(source) || imports.some((path) => STARTS_A_BROWSER.test(path))) return false;
  const helpers = imports.filter((path) => /^\..*\.ts$/.test(path)).map((path) => join(dirname(file), path));
  return helpers.filter((path) => path.startsWith("test/")).every((path) => isQuick(path, seen));
}

for (const file of [...new Bun.Glob("test/**/*.test.ts").scanSync()].sort()) {
  if (isQuick(file)) console.log(`./${file}`);
}
