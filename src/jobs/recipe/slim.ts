import { mask } from "../../config/mask.ts";
import { dependenciesIn, isRecord } from "../../expressions/index.ts";
import type { Values } from "../job.ts";
import { templateOf } from "./arguments.ts";
import type { Basis, Change } from "./change.ts";
import { marksOf } from "./identity.ts";
import { canReadBack } from "./safety.ts";

/** Matches an expression that takes the whole record, as `$merge([$, …])` does, and so may use any field. */
const WHOLE_RECORD = /\$\$?\s*[,)%]/;

/** Cuts a row's basis down to what the job still needs of it, so that the journal does not hold whole records. */
export class Slimmer {
  readonly #open: Needs;
  readonly #ended: Needs;

  constructor(private readonly change: Change) {
    const { recipe, bundle } = change;
    const { key, label, read, where, set, source, calls } = recipe;
    const writes = Object.values(calls).flatMap((list) =>
      list.map((call) => [templateOf(call), call.by, call.batch?.by]),
    );
    const finding = [key, label, read && templateOf(read)];
    const declared = (text: string): string[] =>
      bundle.resource ? change.allFields.flatMap(({ name, place }) => (text.includes(name) ? place.name : [])) : [];
    const unread = canReadBack(recipe) ? [] : change.fields.map(({ name }) => name);
    // Given rows have fields that no read brings back, and so may a resource's list.
    const isGiven = !bundle.resource && source.skill === undefined;
    const always = [finding, bundle.resource ? namingParts(writes) : isGiven ? writes : [], unread];
    this.#ended = new Needs(always, [], writes, isGiven);
    this.#open = new Needs(always, [where, set, declared(JSON.stringify([where, set]))], writes, isGiven);
  }

  /** What the journal keeps of a row that is still to be written. */
  open(basis: Basis): Basis {
    return this.#open.of(basis, marksOf(this.change, basis.record));
  }

  /** What the journal keeps of a row that has ended: only enough to find it again. */
  ended(basis: Basis): Basis {
    return this.#ended.of(basis, marksOf(this.change, basis.record));
  }
}

/** Of a resource's calls, only what names a record must come from the list. All else is read afresh. */
function namingParts(templates: unknown): string[] {
  const names = dependenciesIn(templates).flatMap(({ variable, names }) => (variable === undefined ? [names] : []));
  return names.filter((path) => /(id|key|url|href|link|path)$/i.test(path.at(-1) ?? "")).flat();
}

/** Keeps each field whose name some template mentions, which errs on the side of keeping. */
class Needs {
  readonly #text: string;
  readonly #exact: string | undefined;
  readonly #variables: string;
  readonly #whole: boolean;

  /** What `checks` use is read again before the write, so its secrets need not be kept. Given rows are kept exactly. */
  constructor(always: unknown, checks: unknown, writes: unknown, isGiven: boolean) {
    this.#text = JSON.stringify([always, checks]);
    this.#exact = isGiven ? undefined : JSON.stringify(always);
    this.#variables = this.#text + JSON.stringify(writes);
    this.#whole = isGiven && WHOLE_RECORD.test(JSON.stringify(writes));
  }

  of({ record, own }: Basis, marks: Values): Basis {
    const variables = Object.entries(own ?? {})
      .filter(([name]) => this.#variables.includes(`$${name}`))
      .map(([name, value]) => [name, name === "line" ? value : maskedUnlessNamed(value, this.#variables)]);
    return {
      record: isRecord(record) && !this.#whole ? { ...marks, ...this.#mentioned(record) } : record,
      own: variables.length > 0 ? Object.fromEntries(variables) : undefined,
    };
  }

  #mentioned(record: Values): Values {
    const kept = Object.fromEntries(Object.entries(record).filter(([name]) => this.#text.includes(name)));
    return this.#exact === undefined ? kept : (maskedUnlessNamed(kept, this.#exact) as Values);
  }
}

/** Masks the secrets in each field, at any depth, whose name is not in `templates`. */
function maskedUnlessNamed(value: unknown, templates: string, masked: unknown = mask(value)): unknown {
  if (Array.isArray(value) && Array.isArray(masked)) {
    return value.map((item, at) => maskedUnlessNamed(item, templates, masked[at]));
  }
  if (!isRecord(value) || !isRecord(masked)) return value;
  const entries = Object.entries(value).map(([name, inner]) => [
    name,
    templates.includes(name) ? maskedUnlessNamed(inner, templates, masked[name]) : masked[name],
  ]);
  return Object.fromEntries(entries);
}

/** A copy without the values that hold a secret. They are left out, not masked, so that none can be written back. */
export function withoutSecrets(value: unknown, masked: unknown = mask(value)): unknown {
  if (Bun.deepEquals(value, masked)) return value;
  if (!isRecord(value) || !isRecord(masked)) return undefined;
  const entries = Object.entries(value).map(([name, inner]) => [name, withoutSecrets(inner, masked[name] ?? null)]);
  return Object.fromEntries(entries.filter(([, inner]) => inner !== undefined));
}
