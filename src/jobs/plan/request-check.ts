import { InputError } from "../../errors.ts";
import { dependenciesIn, isRecord, usesVariable } from "../../expressions/index.ts";
import { message } from "../../messages/index.ts";
import { nearest } from "../../nearest.ts";
import type { Values } from "../job.ts";
import type { Findings } from "../journal/journal.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { leavesOf, type Rendered, sourceAt } from "../recipe/arguments.ts";
import { skillOf } from "../recipe/bundle.ts";
import type { Change } from "../recipe/change.ts";
import { canReadBack, sendsAbsoluteValues } from "../recipe/safety.ts";
import type { Step } from "../recipe/steps.ts";
import { decimalsOf, described, distance, numberOf, sameValue, shown } from "../recipe/values.ts";
import { type Namesake, Namesakes, parameterFor, pathOf } from "./namesakes.ts";
import { Refusal } from "./refusal.ts";

/** A field's place and nothing more, as in `product.id`. */
const REFERENCE = /^\s*[\p{L}_`](?!.* - )[^$+*/&?(]*$/u;
/** The units in which sites hold a number: as it is, in cents or thousandths, or as a share. */
const SCALES = [1, 100, 1000, 0.01];

/** What the rows so far show of one field of `set` or `add`. */
interface Tally {
  /** Some argument changes with its new value. */
  followed: boolean;
  /** Some argument is its new value, or its difference, though worked out apart from it. */
  sentApart: boolean;
  /** Whether this is a number that the action can only be moving by a difference. */
  moved: boolean;
  /** The argument that has worked the new value out again, in every row. Null once a row shows otherwise. */
  repeatedBy?: string | null;
}

/** One argument of one row's request. */
interface Argument {
  place: string;
  value: unknown;
  /** The argument's expression, as a template. Undefined for a literal. */
  template?: string;
  /** The changed fields that it changes with. */
  follows: string[];
  namesake?: Namesake;
}

/**
 * Sees to it that a recipe's own action sends what the card shows, and nothing that changes the row beside it.
 * A resource's calls need none of this: a recipe cannot touch them.
 */
export class RequestCheck {
  readonly #tallies = new Map<string, Tally>();
  /** The arguments that only name the field that they are named after. No later row can make them anything else. */
  readonly #alwaysPlain = new Set<string>();
  readonly #also = new Map<string, { same: unknown }>();

  /** `refuses: false` is for a recipe that is already approved: a row whose request would change more is only skipped. */
  constructor(
    private readonly change: Change,
    private readonly options = { refuses: true },
  ) {}

  /** Gives the arguments that the card must show for this row. Throws Refusal for one that would change it unseen. */
  async inspect(row: PlannedRow, step: Step, request: Rendered, changed: string[]): Promise<Values | undefined> {
    const { change } = this;
    const leaves = leavesOf(request.args);
    const isSettled = (name: string): boolean => !this.options.refuses || this.#tallies.get(name)?.followed === true;
    if (leaves.keys().every((place) => this.#alwaysPlain.has(place)) && changed.every(isSettled)) return undefined;
    const without = new Map<string, Map<string, unknown>>();
    for (const name of changed) {
      const values = { ...row.after, [name]: row.before[name] };
      const other = await change.writeArguments(step, row.basis, values).catch(() => undefined);
      without.set(name, leavesOf(other?.args ?? {}));
    }
    const namesakes = new Namesakes(change.withValues(row.basis.record, row.after));
    const all = Array.from(leaves, ([place, value]): Argument => {
      const source = sourceAt(request, place);
      const follows = changed.filter((name) => !Bun.deepEquals(without.get(name)?.get(place), value));
      return { place, value, follows, template: source && `{%${source}%}`, namesake: namesakes.of(place) };
    });
    const extra = all.filter((argument) => !this.#isPlain(argument, row));
    for (const argument of all) {
      if (!extra.includes(argument) && request.sources.has(argument.place) && namesItsField(argument)) {
        this.#alwaysPlain.add(argument.place);
      }
    }
    for (const argument of extra) this.#checkNamesake(argument, row, step, changed);
    for (const [name, others] of this.options.refuses ? without : []) {
      this.#tally(name, row, extra, others, !Bun.deepEquals(others, leaves));
    }
    for (const { place, value } of extra) {
      const known = this.#also.get(place) ?? { same: value };
      this.#also.set(place, { same: Bun.deepEquals(known.same, value) ? value : undefined });
    }
    return extra.length > 0 ? Object.fromEntries(extra.map(({ place, value }) => [place, value])) : undefined;
  }

  /** Whether the card need not show an argument: it is a new value as it stands, the key, or a field carried over. */
  #isPlain({ value, template, follows, namesake }: Argument, { key, after, basis }: PlannedRow): boolean {
    if (template === undefined) return false;
    if (follows.length > 0) return follows.some((name) => sameValue(value, after[name])) || holds(namesake, value);
    const reads = dependenciesIn(template);
    if (!reads.some(({ variable }) => variable === undefined) && !/\$\$?\s*[,)%]/.test(template)) return false;
    if (namesake) return holds(namesake, value);
    const isListed = this.change.recipe.source.skill !== undefined && isRecord(basis.record);
    return REFERENCE.test(template.slice(2, -2)) && (isListed || String(value) === key);
  }

  #checkNamesake(argument: Argument, { key, after }: PlannedRow, { call }: Step, changed: string[]): void {
    const { place, value, template, follows, namesake } = argument;
    if (!namesake || holds(namesake, value)) return;
    const parameter = skillOf(this.change.bundle, call).parameters.find(({ name }) => name === place);
    const isKey = /(^|[._])(id|key)$/i.test(place) && (String(value) === key || namesake.path.join() === "id");
    const reads = dependenciesIn(template).filter(
      ({ names }) => pathOf(names.join(".")).join() === namesake.path.join(),
    );
    if (parameter?.location === "path" || isKey || reads.some(({ variable }) => variable === "old")) return;
    const own = Object.keys(after).find((name) => overlaps(pathOf(name), namesake.path));
    if (own !== undefined && (follows.includes(own) || (!changed.includes(own) && reads.length > 0))) return;
    if (!this.options.refuses) {
      throw new InputError(message("row.changesMore", { field: namesake.name, value: described(value) }));
    }
    const sends = `action.args.${place}: sends ${shown(value)} for row ${key}`;
    if (own !== undefined) {
      throw new Refusal(
        `${sends}, but the new ${own} is ${shown(after[own])}. ` +
          `Send {% ${own} %}, or its difference as {% ${own} - $old.${own} %}.`,
      );
    }
    throw new Refusal(
      `${sends}, whose ${namesake.name} is ${shown(namesake.values[0])}. The card would not show that, and Undo would not ` +
        `put it back. Changes belong in set: give ${namesake.name} its value there, and send {% ${namesake.name} %}.`,
    );
  }

  #tally(name: string, row: PlannedRow, extra: Argument[], without: Map<string, unknown>, followed: boolean): void {
    const [before, after] = [row.before[name], row.after[name]];
    const tally = this.#tallies.get(name) ?? { followed: false, sentApart: false, moved: false };
    this.#tallies.set(name, tally);
    const isSent = extra.some(({ value }) => sameValue(value, after));
    const isDifference = extra.some(({ value }) => numberOf(value) && distance(0, value) === distance(before, after));
    tally.followed ||= followed;
    tally.sentApart ||= isSent || isDifference;
    tally.moved ||= row.add?.[name] !== undefined || (numberOf(after) !== undefined && !isSent);
    const repeat = extra.find(
      ({ place, value, template, follows }) =>
        follows.includes(name) &&
        !usesVariable(template, "old") &&
        standsFor(without.get(place), after) &&
        !standsFor(value, after),
    );
    const isComputed = row.add?.[name] !== undefined || dependenciesIn(this.change.recipe.set?.[name]).length > 0;
    if (tally.repeatedBy !== null) tally.repeatedBy = repeat && isComputed ? repeat.place : null;
  }

  /** Ends the check, and throws for a fault that only all the rows together can show. */
  conclude(): Pick<Findings, "unsent" | "fixedDifference" | "also"> {
    const { recipe, bundle } = this.change;
    const { action } = recipe;
    for (const [name, { followed, sentApart, repeatedBy }] of this.#tallies) {
      if (repeatedBy) {
        throw new Refusal(
          `action.args.${repeatedBy}: works out the new ${name} a second time, so the site would get more than the card shows. ` +
            `The action already sees the new value: send {% ${name} %}.`,
        );
      }
      const parameter = action && !followed && !sentApart ? parameterFor(skillOf(bundle, action), name) : undefined;
      if (action && parameter) {
        const near = nearest(name, Object.keys(action.args));
        throw new Refusal(
          `action.args: the new ${name} is never sent${near && near !== parameter ? `, though ${near} is` : ""}. ` +
            `Add "${parameter}": "{% ${name} %}", or take ${name} out of the change.`,
        );
      }
    }
    const unsent = [...this.#tallies].filter(([, { followed }]) => !followed);
    const fixedDifference = unsent.some(([, { moved }]) => moved);
    const isAbsolute = action && sendsAbsoluteValues(action, { fixedDifference });
    if (recipe.add && isAbsolute && !canReadBack(recipe) && this.#tallies.size > 0) {
      throw new Refusal(
        "read: is required, since an add on given values would erase what has sold since. Give the recipe a read.",
      );
    }
    const also = Array.from(this.#also, ([name, { same }]) => ({ name, same }));
    return { unsent: unsent.map(([name]) => name), fixedDifference, also };
  }
}

function namesItsField({ template = "", namesake }: Argument): boolean {
  const source = template.slice(2, -2).trim();
  return /^[\w.]+$/.test(source) && pathOf(source).join() === namesake?.path.join();
}

/** Whether an argument is what the row holds: as it is, as one of its parts, or as a list of them. */
function holds(namesake: Namesake | undefined, value: unknown): boolean {
  if (!namesake) return false;
  const { values } = namesake;
  if (values.some((held) => sameValue(held, value))) return true;
  const items = typeof value === "string" ? value.split(/,\s*/) : value;
  return Array.isArray(items) && (namesake.columns ?? [values]).some((held) => sameValue(held.flat(), items));
}

function overlaps(one: string[], other: string[]): boolean {
  return one.every((name, at) => at >= other.length || other[at] === name);
}

/** Whether a value is the new one, but for rounding and its unit. */
function standsFor(value: unknown, after: unknown): boolean {
  const [sent, wanted] = [numberOf(value), numberOf(after)];
  if (sent === undefined || wanted === undefined) return sameValue(value, after);
  const rounding = Math.max(0.5 * 10 ** -decimalsOf(after), 0.005) * 1.001;
  return SCALES.some((scale) => Math.abs(sent / scale - wanted) <= rounding);
}
