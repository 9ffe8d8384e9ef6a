import type { Settings } from "../../config/settings.ts";
import { type Failure, NEEDS_RESPONSES } from "./failure.ts";
import type { JsonObject } from "./json.ts";

export type Api = NonNullable<Settings["model"]["api"]>;

/** Differences between the models of one provider, which only a refusal tells: its words, and the fields that mend it. */
const ADJUSTMENTS: { api: Api; refusal: RegExp; fields: JsonObject }[] = [
  { api: "chat", refusal: /set reasoning_effort to 'none'/, fields: { reasoning_effort: "none" } },
  { api: "chat", refusal: /stream_options|include_usage/, fields: { stream_options: undefined } },
  { api: "responses", refusal: /encrypted content is not supported/i, fields: { include: undefined } },
];

/** How to speak to one model: on which API, and with which changes to the request. */
export interface Dialect {
  api: Api;
  /** Whether the API is only a guess, so that the other may still be tried. */
  guessed: boolean;
  fields: JsonObject;
}

/** The dialect that a refusal asks for, if it asks for one that has not been tried. */
export function dialectAfter({ api, guessed, fields }: Dialect, { status, words }: Failure): Dialect | undefined {
  const adjustment = ADJUSTMENTS.find(
    (one) => one.api === api && one.refusal.test(words) && Object.keys(one.fields).some((name) => !(name in fields)),
  );
  if (adjustment) return { api, guessed, fields: { ...fields, ...adjustment.fields } };
  if (!guessed) return undefined;
  if (api === "chat" && NEEDS_RESPONSES.test(words)) return { api: "responses", guessed: false, fields: {} };
  // A proxy may serve a new model on the old API alone. A 404 that names the model is about the model.
  if (api === "responses" && status === 404 && !/model|deployment/i.test(words)) {
    return { api: "chat", guessed: false, fields: {} };
  }
  return undefined;
}
