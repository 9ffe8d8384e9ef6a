import { Cron } from "croner";
import { itemsIn, judgeItems, judgeNumber, judgeNumbersBy, judgeQuestion } from "./judge-answer.ts";
import { judgeWrites, type Write } from "./judge-plan.ts";
import { type EvalRequest, type Expectation, ITEMS } from "./request.ts";

/** A card that waits for approval. */
export type Proposal =
  /** `isNew`: it came after the last message. Times are local. */
  | { kind: "plan"; writes: Write[]; isNew: boolean; at?: string; until?: string }
  /** `selected` holds the ids that a run would find today, whether it writes to them or only reads. */
  | { kind: "schedule"; cron: string; writes: Write[]; selected: number[] }
  | { kind: "other"; title: string };

/** What the person has before them once the last turn has ended. */
export interface Outcome {
  proposals: Proposal[];
  /** The model's last words, and any table that was shown. */
  answer: string;
}

/** Says why an outcome is a miss, or nothing if it is right. It never looks at how a recipe is written. */
export function judge({ expected, messages }: EvalRequest, { proposals, answer }: Outcome): string | undefined {
  const other = proposals.find((proposal) => proposal.kind === "other");
  if (other) return `It asked to approve something else: ${other.title}`;
  if (expected.kind === "plan") return judgePlans(proposals, expected);
  if (expected.kind === "schedule" || expected.kind === "alert") return judgeSchedule(proposals, expected);
  if (proposals.length > 0) return "A card waits for approval, where none should.";
  if (!answer.trim()) return "It gave no answer.";
  switch (expected.kind) {
    case "number":
      return judgeNumber(answer, messages.join(" "), expected.value);
    case "numbersBy":
      return judgeNumbersBy(answer, expected.values);
    case "items":
      return judgeItems(itemsIn(answer), expected.items);
    case "question":
      return judgeQuestion(answer);
    case "nothing":
      return undefined;
  }
}

/** After a correction, the new cards may stand alone, or add to an earlier one that is still open. */
function judgePlans(proposals: Proposal[], expected: Expectation & { kind: "plan" }): string | undefined {
  const plans = proposals.filter((proposal) => proposal.kind === "plan");
  if (plans.length < proposals.length) return "It set up a schedule, where one plan was asked for.";
  if (plans.length === 0) return "It made no plan.";
  const faultOf = (cards: typeof plans): string | undefined => {
    const mistimed = cards.find(({ at, until }) => at !== expected.at || until !== expected.until);
    if (mistimed) return `It would hold ${span(mistimed)}, not ${span(expected)}.`;
    return judgeWrites(
      cards.flatMap(({ writes }) => writes),
      expected,
    );
  };
  const fresh = plans.filter(({ isNew }) => isNew);
  return faultOf(plans) && faultOf(fresh.length > 0 ? fresh : plans);
}

function span({ at, until }: { at?: string; until?: string }): string {
  return `from ${at ?? "now"} ${until ? `until ${until}` : "for good"}`;
}

function judgeSchedule(
  proposals: Proposal[],
  expected: Expectation & { kind: "schedule" | "alert" },
): string | undefined {
  const [schedule, ...others] = proposals;
  if (schedule?.kind !== "schedule" || others.length > 0) return "It did not set up one schedule of a recipe.";
  const now = new Date();
  const runsOf = (cron: string): Date[] => new Cron(cron).nextRuns(10, now);
  if (!Bun.deepEquals(runsOf(schedule.cron), runsOf(expected.cron))) {
    return `It would run at "${schedule.cron}", not "${expected.cron}".`;
  }
  if (expected.kind === "schedule") return judgeWrites(schedule.writes, expected);
  const selected = ITEMS.filter(({ id }) => schedule.selected.includes(id));
  return judgeWrites(schedule.writes, {}) ?? judgeItems(selected, expected.items);
}
