import { looksLikeToken } from "../../browser/traffic/index.ts";
import type { Auth } from "../../skills/format/api.ts";
import { holdersOf, isButton, valuesOf } from "../../skills/html/controls.ts";
import type { Form } from "../../skills/html/in-page-forms.ts";
import { isSecretName } from "../../skills/names.ts";
import type { Outline } from "./in-page-outline.ts";
import type { Post } from "./posts.ts";

/** The names under which a script says what the site is to do, or describes the browser. */
const COMMAND =
  /action|task|cmd|command|^_?(op|do|mode|method|step)$|submit|save|apply|event|confirm|(^|_)js|javascript|timezone|^tz/i;

/** What the page's script put into a form before it was posted. */
export interface Additions {
  constants: [name: string, value: string][];
  tokens: Record<string, Auth>;
  /** The labels of values that only the script knows. Posting the form without them could empty them. */
  unknown: string[];
}

/** What a browser would have sent under a name, had nobody touched the form. */
export function defaultsOf({ controls }: Form, name: string): string[] {
  return controls.filter((one) => one.name === name && !one.disabled && !isButton(one)).flatMap(valuesOf);
}

/** Editors trim texts and respell their line ends without anybody changing them. */
export function sameTexts(a: string[], b: string[]): boolean {
  const tidy = (texts: string[]): string =>
    JSON.stringify(
      texts
        .map((text) => text.replace(/\s+/g, ""))
        .filter(Boolean)
        .sort(),
    );
  return tidy(a) === tidy(b);
}

/** `now` is the same form after the post, where it can still be had. */
export function additionsOf({ sent, from, exchange }: Post, now: Form | undefined, outline: Outline): Additions {
  const additions: Additions = { constants: [], tokens: {}, unknown: [] };
  for (const [name, values] of sent) {
    const before = from ? defaultsOf(from.form, name) : [];
    const [control] = from ? holdersOf(from.form, name) : [];
    const [value = ""] = values;
    if (name === from?.button?.name || values.join("") === "" || sameTexts(values, before)) continue;
    const source = (["metas", "inputs"] as const).flatMap((place) =>
      outline[place].flatMap(([own, held]) =>
        held === value ? [place === "metas" ? { meta: own } : { input: own }] : [],
      ),
    )[0];
    if (!control || control.type === "hidden") {
      const traced = exchange.fieldTokens?.[name] ?? source;
      const isToken = isSecretName(name) || (!control && looksLikeToken(value));
      if (isToken && traced) additions.tokens[name] = { ...traced, in: "body" };
      if (isToken && (traced || before.join("") !== "")) continue;
      if (!isToken && COMMAND.test(name) && /^[\w./$ -]{1,60}$/.test(value)) {
        additions.constants.push([name, value]);
        continue;
      }
    }
    // The person's own change shows in the form afterwards, or was typed into a box such as a comment's.
    const isKept = control && (!now || !sameTexts(defaultsOf(now, name), before));
    const isTyped =
      control?.type !== "hidden" &&
      control &&
      (exchange.screen?.controls.some(({ names, touched }) => touched && names.includes(name)) ?? true);
    const isRespelt = control && control.type !== "select" && before.join("") !== "";
    if (!isKept && !isTyped && !isRespelt) additions.unknown.push(control?.label || name);
  }
  return additions;
}
