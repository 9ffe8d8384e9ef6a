import { message, type Text } from "../../messages/index.ts";
import { writableInNew } from "../../resources/index.ts";
import { type RiskLevel, riskOf } from "../../skills/index.ts";
import { changeOf, findingsOf } from "../context.ts";
import type { Job } from "../job.ts";
import type { Findings, Journal } from "../journal/journal.ts";
import type { Entry } from "../journal/rows.ts";
import { skillOf } from "../recipe/bundle.ts";
import type { Change } from "../recipe/change.ts";
import type { Effect } from "../recipe/operation.ts";
import { canReadBack, deletes, isRepeatable, isUndoable, makesPart } from "../recipe/safety.ts";
import { type Step, stepsOf } from "../recipe/steps.ts";
import { observedIn } from "../run/run.ts";

const RISKS: RiskLevel[] = ["dangerous", "moderate", "safe"];

/** What a person should know of how a job writes, before it runs and after. */
export interface Facts {
  /** The recipe's first write. Absent where the recipe only reads. */
  endpoint?: { skill: string; method: string; path: string };
  risk: RiskLevel;
  undoable: boolean;
  /** The fields that an undo cannot bring back. A deleted record also comes back with another key. */
  notUndone: string[];
  also: NonNullable<Findings["also"]>;
  /** Whether writes are checked. False where only the site's answer says that a write worked. */
  checked: boolean;
  /** Other fields that the site changed along with its writes, and those that it emptied. */
  changedBySite: string[];
  emptied: string[];
}

/** Gathers the calls that a plan's rows take. */
export class StepTally {
  readonly #steps = new Map<string, Step>();

  constructor(
    private readonly change: Change,
    private readonly sendsOnce: boolean,
  ) {}

  take(row: Entry): void {
    if (row.state === "pending") for (const step of stepsOf(this.change.recipe, row)) this.#steps.set(step.id, step);
  }

  findings({ fixedDifference }: Pick<Findings, "fixedDifference"> = {}): Pick<Findings, "steps" | "unseenRepeats"> {
    const { change } = this;
    const steps = [...this.#steps.values()];
    const isHidden = (step: Step): boolean =>
      makesPart(change.recipe, step) ||
      (!isRepeatable(change, step, { fixedDifference }) && !deletes(change.bundle, step) && !isSeen(change, step));
    return { steps: steps.map(({ id }) => id), unseenRepeats: !this.sendsOnce && steps.some(isHidden) };
  }
}

/** Whether a read, or a reply that is the stored record, shows what a call did. */
function isSeen(change: Change, step: Step): boolean {
  const { bundle, recipe } = change;
  if (step.fields.length > 0 && skillOf(bundle, step.call).response.stored) return true;
  return canReadBack(recipe) && (step.fields.length > 0 || step.effect !== "update" || deletes(bundle, step));
}

function stepsIn({ recipe, fields }: Change, { steps = recipe.action ? ["update 0"] : [] }: Findings): Step[] {
  return steps.flatMap((id) => {
    const [effect, at] = id.split(" ") as [Effect, string];
    const call = recipe.calls[effect][Number(at)];
    return call ? { id, effect, call, fields: call.writes ?? fields.map(({ name }) => name) } : [];
  });
}

/** Works out how a job writes, with the `cautions` that its card and its report show. */
export function factsOf(journal: Journal, job: Job): Facts & { cautions: Text[] } {
  const { bundle } = job;
  const findings = findingsOf(journal, job);
  const change = changeOf(job, findings.scope, "UTC");
  const { action } = change.recipe;
  const steps = stepsIn(change, findings);
  const skills = (steps.length > 0 ? steps.map(({ call }) => call) : action ? [action] : []).map((call) =>
    skillOf(bundle, call),
  );
  const [first] = skills;
  const { changed, emptied, unchecked, proven } = observedIn(journal, job);
  return {
    endpoint: first && { skill: first.id, method: first.api.method, path: first.api.path },
    risk: RISKS.find((risk) => skills.some((skill) => riskOf(skill) === risk)) ?? "safe",
    undoable: isUndoable(bundle, findings),
    notUndone: notUndone(change, steps, findings),
    also: findings.also ?? [],
    checked: !unchecked && steps.every((step) => isSeen(change, step) || (findings.steps && proven.includes(step.id))),
    changedBySite: changed,
    emptied,
    cautions: [...cautions(change, steps, findings)],
  };
}

function notUndone({ bundle: { resource } }: Change, steps: Step[], { unsent }: Findings): string[] {
  if (!resource || !steps.some(({ effect }) => effect === "delete")) return unsent;
  const writable = writableInNew(resource);
  return Object.entries(resource.fields).flatMap(([name, { derived }]) =>
    derived || writable.includes(name) ? [] : name,
  );
}

function* cautions(change: Change, steps: Step[], findings: Findings): Generator<Text> {
  const { recipe, bundle, fields } = change;
  if (findings.unsent.length > 0) yield message("caution.unsent", { fields: findings.unsent.join(", ") });
  // A new record is looked for after its write, so a lost answer seldom leaves it in doubt.
  const isUnsafe = (step: Step): boolean => step.effect === "update" && !isRepeatable(change, step, findings);
  if (steps.some(isUnsafe)) yield message("caution.unsafeToRepeat");
  if (findings.unseenRepeats) yield message("caution.unseenRepeats");
  if (steps.length === 0 || recipe.read || fields.length === 0 || bundle.resource) return;
  if (!canReadBack(recipe)) yield message("caution.neverRead");
  const filter = fields.find(({ name }) => Object.hasOwn(recipe.source.args, name));
  if (filter) yield message("caution.leavesListing", { filter: filter.name });
}
