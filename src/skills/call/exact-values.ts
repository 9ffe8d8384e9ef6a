import { MASK } from "../../config/mask.ts";
import { isRecord } from "../../expressions/index.ts";
import type { Shape } from "../format/parameter.ts";
import type { Skill } from "../format/skill.ts";
import { isLongInteger, readJson } from "../json.ts";
import type { Arguments } from "../request/arguments.ts";
import type { SkillRequest } from "../request/build.ts";

const MOST_FACTS = 100_000;
/** The mask, with enough of the text before it to tell one place from another. */
const MASK_IN_PLACE = /.{0,12}\[secret\]/gs;

/** What one site's replies have shown of its values, so that they go back to it as it holds them. */
export class ExactValues {
  readonly #facts = new Set<string>();

  /** Notes which long integers are JSON numbers, since they travel as text, and where the site itself says "[secret]". */
  note(body: string): void {
    if (body.includes(MASK)) for (const place of masksIn(readJson(body) ?? body)) this.#add(`mask ${place}`);
    if (!/\d{16}/.test(body)) return;
    walkJson(body, (name, value, source) => {
      const digits = typeof value === "string" ? value : source;
      if (!isLongInteger(digits)) return;
      this.#add(`${typeof value} ${digits}`);
      this.#add(`${typeof value} ${digits} ${name}`);
      if (name) this.#add(`${typeof value} field ${name}`);
    });
  }

  /** Whether the arguments hold a mask that is Pincer's, and not text of the site's own. */
  isMasked(args: Arguments): boolean {
    return masksIn(args).some((place) => !this.#facts.has(`mask ${place}`));
  }

  /** Takes the quotes off each long integer that the site gave as a number, unless the skill asks for it as text. */
  withNumbers(request: SkillRequest, skill: Skill, args: Arguments): SkillRequest {
    const { body = "", headers } = request;
    if (!headers["content-type"]?.includes("json") || !/"-?\d{16,}"/.test(body)) return request;
    const asText = new Set(declaredTexts({ properties: skill.parameters }, args));
    const exact = walkJson(body, (name, value, source) => {
      if (typeof value === "number") return JSON.rawJSON(source);
      const isNumber = typeof value === "string" && isLongInteger(value) && this.#isNumber(value, name);
      return isNumber && !asText.has(value) ? JSON.rawJSON(String(BigInt(value))) : value;
    });
    return exact === undefined ? request : { ...request, body: JSON.stringify(exact) };
  }

  /**
   * Whether the site holds these digits as a number. The closest evidence decides: the value in this field, the value
   * anywhere, then the field alone, which is all that may be known of an old value that Undo puts back.
   */
  #isNumber(digits: string, name: string): boolean {
    for (const fact of [`${digits} ${name}`, digits, `field ${name}`]) {
      if (this.#facts.has(`string ${fact}`)) return false;
      if (this.#facts.has(`number ${fact}`)) return true;
    }
    return false;
  }

  #add(fact: string): void {
    this.#facts.delete(fact);
    this.#facts.add(fact);
    if (this.#facts.size > MOST_FACTS)
      for (const old of [...this.#facts].slice(0, MOST_FACTS / 2)) this.#facts.delete(old);
  }
}

/** Visits each value of a JSON text, a list's items with no name. Gives undefined if the text is not JSON. */
function walkJson(text: string, visit: (name: string, value: unknown, source: string) => unknown): unknown {
  try {
    return JSON.parse(text, (key: string, value: unknown, context?: { source?: string }) =>
      visit(/^\d+$/.test(key) ? "" : key, value, context?.source ?? ""),
    );
  } catch {
    return undefined;
  }
}

function masksIn(value: unknown): string[] {
  if (typeof value === "string") return value.includes(MASK) ? (value.match(MASK_IN_PLACE) ?? []) : [];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(masksIn) : [];
}

function declaredTexts({ type, items = {}, properties = [] }: Shape, value: unknown): unknown[] {
  if (type === "string") return [value];
  if (Array.isArray(value)) return value.flatMap((item) => declaredTexts(items, item));
  return isRecord(value) ? properties.flatMap((property) => declaredTexts(property, value[property.name])) : [];
}
