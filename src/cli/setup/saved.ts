import { renameSync, rmSync, writeFileSync } from "node:fs";
import type { Home } from "../../config/home.ts";
import { readSettingsFile, withSetting } from "../../config/settings.ts";
import { VARIABLES } from "../../config/variables.ts";
import { messageOf, PincerError } from "../../errors.ts";
import { isRecord } from "../../expressions/index.ts";
import type { Answers, Variable } from "./steps.ts";

export function savedValue(home: Home, variable: Variable): string | undefined {
  const inside = (value: unknown, key: string): unknown => (isRecord(value) ? value[key] : undefined);
  const value = VARIABLES[variable].split(".").reduce(inside, readSettingsFile(home.settings));
  return typeof value === "string" ? value : undefined;
}

/** Changes these settings in `pincer.json` and keeps the rest. Returns those that changed. */
export function save(home: Home, variables: readonly Variable[], answers: Answers): Variable[] {
  const changed = variables.filter((variable) => answers[variable] !== savedValue(home, variable));
  if (changed.length === 0) return [];
  const settings = changed.reduce(
    (earlier, variable) => withSetting(earlier, VARIABLES[variable], answers[variable]),
    readSettingsFile(home.settings),
  );
  const draft = `${home.settings}.new`;
  try {
    rmSync(draft, { force: true });
    writeFileSync(draft, `${JSON.stringify(settings, null, 2)}\n`, { mode: 0o600, flush: true });
    renameSync(draft, home.settings);
  } catch (error) {
    throw new PincerError(`Cannot write ${home.settings} (${messageOf(error)}). Check the disk; the old file stands.`);
  }
  return changed;
}
