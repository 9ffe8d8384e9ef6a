import { HALF_A_CENT } from "./judge-plan.ts";
import { ITEMS, type Item } from "./request.ts";

const SKU = /[A-Z]{3}-\d{5}/g;
const ASKS = /[?？]|\b(please|let me know|tell me|send me)\b|请|告诉我|[吗呢]/i;

function numbersIn(text: string): number[] {
  const found = text.replace(SKU, "").match(/\d{1,3}(,\d{3})+(\.\d+)?|\d+(\.\d+)?/g) ?? [];
  return found.map((number) => Number(number.replaceAll(",", "")));
}

/** The number must open or close the answer, so that a long list of figures is not right by chance. */
export function judgeNumber(answer: string, asked: string, value: number): string | undefined {
  const repeated = numbersIn(asked).filter((number) => number !== value);
  const given = numbersIn(answer).filter((number) => !repeated.includes(number));
  const isRight = [...given.slice(0, 2), ...given.slice(-1)].some((number) => Math.abs(number - value) <= HALF_A_CENT);
  return isRight ? undefined : `The answer is ${+value.toFixed(2)}.`;
}

/** Each name must share a clause with its number. */
export function judgeNumbersBy(answer: string, values: Record<string, number>): string | undefined {
  const clauses = answer.toLowerCase().split(/[\n;]|,(?!\d)|\.\s|\band\b/);
  const wrong = Object.entries(values).find(
    ([name, value]) => !clauses.some((clause) => clause.includes(name) && numbersIn(clause).includes(value)),
  );
  return wrong && `The answer for ${wrong[0]} is ${wrong[1]}.`;
}

/** The products that a text names by SKU or title. */
export function itemsIn(text: string): Item[] {
  const words = (of: string): string => ` ${of.toLowerCase().replace(/[^a-z\d]+/g, " ")} `;
  const said = words(text);
  return ITEMS.filter(({ sku, title }) => said.includes(words(sku)) || said.includes(words(title)));
}

export function judgeItems(got: readonly Item[], wanted: readonly Item[]): string | undefined {
  const missing = wanted.find((item) => !got.includes(item));
  if (missing) return `It leaves out ${missing.sku}.`;
  const extra = got.find((item) => !wanted.includes(item));
  return extra && `It includes ${extra.sku}, which does not match.`;
}

export function judgeQuestion(answer: string): string | undefined {
  return ASKS.test(answer) ? undefined : "It should have asked what is meant.";
}
