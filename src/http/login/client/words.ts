import type { ScriptWords } from "../words.ts";

/** What the page's script may have to say, in the person's language. */
export const words: ScriptWords = JSON.parse(document.body.dataset.words ?? "{}");
