import { loadSettings, type Settings } from "../../config/settings.ts";
import { InputError, messageOf } from "../../errors.ts";
import { changedSettings } from "../../gateway/address.ts";
import type { Finding } from "../../gateway/checks.ts";
import { aligned } from "../output.ts";
import type { Session } from "../session.ts";

export const MARKS = { ok: "✓", warning: "!", failed: "✗", unset: "–" } as const;

export async function doctor(session: Session): Promise<void> {
  session.output.progress("Checking…");
  const checks = await examine(session);
  const failed = checks.filter(({ state }) => state === "failed").map(({ id }) => id);
  const table = aligned(checks.map(({ id, state, text }) => [`${MARKS[state]} ${id}`, text]));
  const verdict = failed.length > 0 ? `To mend: ${failed.join(", ")}.` : "Nothing is broken.";
  session.output.result({ ok: failed.length === 0, checks }, `${table}\n\n${verdict}`);
  if (failed.length > 0) session.fail();
}

/** The gateway does the checks, with the settings that it runs on. What needs no gateway is checked without one too. */
async function examine(session: Session): Promise<Finding[]> {
  let settings: Settings;
  try {
    settings = loadSettings(session.env);
  } catch (error) {
    return [{ id: "settings", state: "failed", text: messageOf(error) }];
  }
  try {
    const checks = await session.call("setup.check", { profile: session.options.profile });
    return [...checks, ...settingsWarning(changedSettings((await session.client()).address, session.env))];
  } catch (error) {
    if (error instanceof InputError && session.options.profile) throw error;
    const { checkServices } = await import("../../gateway/checks.ts");
    return [{ id: "gateway", state: "failed", text: messageOf(error) }, ...(await checkServices(settings))];
  }
}

function settingsWarning(changed: string[]): Finding[] {
  if (changed.length === 0) return [];
  const text = `The gateway started with another ${changed.join(", ")}, and was checked as it runs. Restart it to use yours.`;
  return [{ id: "settings", state: "warning", text }];
}
