import { valuesOf } from "../../skills/html/controls.ts";
import type { Form } from "../../skills/html/in-page-forms.ts";
import { ROUTING_NAME } from "../calls/route.ts";
import type { Query } from "./filters.ts";

/** The pattern of the address of a record's form. */
export interface FormAddress {
  path: string;
  /** The parameters without which the same key opens no form, or another record's: a store or a table, say. */
  scope: Query;
}

/**
 * Adds to the `short` pattern each parameter of the `whole` one that the edited record's form depends on.
 * `open` fetches that record's form by a pattern.
 */
export async function formAddress(
  short: string,
  whole: string,
  open: (pattern: string) => Promise<Form | undefined>,
): Promise<FormAddress> {
  const [path = ""] = whole.split("?");
  const spelt = (pairs: string[]): string => (pairs.length > 0 ? `${path}?${pairs.join("&")}` : path);
  let needed = pairsOf(whole);
  const doubted = needed.filter((pair) => !pair.includes("{") && !ROUTING_NAME.test(pair.split("=")[0] ?? ""));
  const first = doubted.length > 0 ? await open(whole) : undefined;
  if (!first) return { path: short, scope: [] };

  // A token or the time of day differs at each fetch, and so says nothing of the record.
  const again = shownIn(await open(whole));
  const steady = shownIn(first).filter((value) => again.includes(value));
  for (const pair of doubted) {
    const rest = needed.filter((other) => other !== pair);
    const shown = shownIn(await open(spelt(rest)));
    if (shown.length > 0 && steady.every((value) => shown.includes(value))) needed = rest;
  }
  return {
    path: spelt(pairsOf(whole).filter((pair) => needed.includes(pair) || pairsOf(short).includes(pair))),
    scope: [...new URLSearchParams(doubted.filter((pair) => needed.includes(pair)).join("&"))],
  };
}

function pairsOf(pattern: string): string[] {
  return pattern.split("?")[1]?.split("&") ?? [];
}

/** What a form shows, as one text for each visible control. */
export function shownIn(form: Form | undefined): string[] {
  const visible = form?.controls.filter(({ type }) => type !== "hidden") ?? [];
  return visible.map((control) => JSON.stringify([control.name, valuesOf(control)]));
}
