import type { ToolResult } from "../tools/call.ts";

const MOST_REVIEWS = 3;

const INVITATION =
  "The person has not seen this plan yet. If another recipe would mend what is wrong with it, call plan_batch again: " +
  "the new plan takes this one's place. Otherwise reply in a sentence, and the card follows your reply.";

/** Lets the model mend a plan before its card is shown. It gets one chance for each doubt, and few in a turn. */
export class PlanReview {
  readonly #told = new Set<string>();
  #reviews = 0;

  get hasInvited(): boolean {
    return this.#reviews > 0;
  }

  /** The result with an invitation to mend its plan, or undefined where the card should be shown now. */
  invite(result: ToolResult): ToolResult | undefined {
    const { doubts = [], text } = result;
    if (this.#reviews === MOST_REVIEWS || doubts.every((doubt) => this.#told.has(doubt))) return undefined;
    this.#reviews++;
    for (const doubt of doubts) this.#told.add(doubt);
    return { ...result, text: `${text}\n${INVITATION}` };
  }
}
