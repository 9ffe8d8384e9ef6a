import { InputError } from "../../errors.ts";
import {
  type Dependency,
  dependenciesIn,
  dependencyText,
  excerpt,
  expressionsIn,
  isRecord,
  type Mismatch,
  type Observer,
} from "../../expressions/index.ts";
import { parsePlace } from "../../expressions/places.ts";
import { nearest } from "../../nearest.ts";
import type { Values } from "../job.ts";
import { fieldNames } from "../recipe/operation.ts";
import type { Recipe } from "../recipe/schema.ts";

const CHANGED = "set or add";
const MOST_NAMES_KEPT = 200;
const MOST_NAMES_SHOWN = 25;

/** A name that an expression reads, and that no row has shown so far. */
interface Unseen {
  place: string;
  source: string;
  dependency: Dependency;
  /** Whether the rows that should have it have been looked at. */
  tried: boolean;
  /** How many of its steps some row had before a missing one, and the names that stood in that one's place. */
  reached: number;
  others: Set<string>;
  /** How many of its steps some row had before a null or an empty list. */
  reachedNull: number;
}

/** The templates of a recipe that are evaluated on a row, by their place. */
function rowTemplates({ where, join, key, label, set, add, lookups = {}, texts, read, action }: Recipe): Values {
  const lookupArguments = Object.entries(lookups).map(([name, { args }]) => [`lookups.${name}.args`, args]);
  return {
    ...{ key, "join.on": join?.on, where, texts, set, add, label },
    ...Object.fromEntries(lookupArguments),
    ...{
      "read.args": read?.args,
      "read.batch": read?.batch,
      "action.args": action?.args,
      "action.batch": action?.batch,
    },
  };
}

/**
 * Watches a plan being made for two mistakes that JSONata passes over, and that would widen or empty the plan: a name
 * that no row has, and a number compared with text.
 */
export class NameCheck implements Observer {
  #unseen: Unseen[] = [];
  readonly #places = new Map<string, string>();
  #mismatch: InputError | undefined;

  constructor(private readonly recipe: Recipe) {
    const templates = { ...rowTemplates(recipe), "join.where": recipe.join?.where, source: recipe.source?.args };
    const given = recipe.source?.verbatim ? {} : { "source.rows": recipe.source?.rows };
    for (const [name, template] of Object.entries({ ...templates, ...given })) {
      for (const { source, where } of expressionsIn(template, name)) {
        if (!this.#places.has(source)) this.#places.set(source, where);
      }
    }
    // A changed field that no row has would be shown with a false "before".
    const changed = recipe.action
      ? fieldNames(recipe).map((name) => `{% ${dependencyText({ names: namesAlong(name) })} %}`)
      : [];
    for (const [name, template] of Object.entries({ [CHANGED]: changed, ...rowTemplates(recipe) })) {
      for (const { source, where: place } of expressionsIn(template, name)) {
        for (const dependency of dependenciesIn(`{%${source}%}`).filter((one) => this.#isChecked(one))) {
          this.#unseen.push({
            place,
            source,
            dependency,
            tried: false,
            reached: -1,
            others: new Set(),
            reachedNull: -1,
          });
        }
      }
    }
  }

  #isChecked({ variable, names, optional }: Dependency): boolean {
    if (optional || names.length === 0) return false;
    return variable === undefined || variable === "old" || Object.hasOwn(this.recipe.lookups ?? {}, variable);
  }

  /** Notes a record as the site gave it. */
  see(record: unknown, from: "source" | "read" = "source"): void {
    const { source, read } = this.recipe;
    this.#look((unseen) => {
      const { place, dependency } = unseen;
      if (place.startsWith(CHANGED)) {
        // Where there is a read, it has the last word, and a given row's own fields say nothing of the site's.
        unseen.tried ||= from === "read" || !read;
        return (from === "read" || !read || source?.skill !== undefined) && holds(record, 0, unseen);
      }
      if (dependency.variable !== undefined && dependency.variable !== "old") return false;
      // The label and the action also see fields that only `set` gives, and a given row may yet be read.
      unseen.tried ||= source?.skill !== undefined && !/^(label|action)/.test(place);
      return holds(record, 0, unseen);
    });
  }

  running(source: string, context: unknown, variables: Values): void {
    this.#look((unseen) => {
      if (unseen.source !== source || unseen.place.startsWith(CHANGED)) return false;
      const { variable } = unseen.dependency;
      unseen.tried = true;
      return holds(variable === undefined ? context : variables[variable], 0, unseen);
    });
  }

  #look(isFound: (unseen: Unseen) => boolean): void {
    if (this.#unseen.length > 0) this.#unseen = this.#unseen.filter((unseen) => !isFound(unseen));
  }

  mismatch(source: string, { kind, left, right }: Mismatch): void {
    const place = this.#places.get(source);
    if (place === undefined || this.#mismatch) return;
    const [first, second] = [left, right].map(
      (value) => `the ${typeof value === "number" ? "number" : "text"} ${excerpt(JSON.stringify(value))}`,
    );
    const problem =
      kind === "mixed"
        ? `compares ${first} with ${second}. Give both one type: write a number without quotes, or convert with $number(…) or $string(…)`
        : `orders ${first} and ${second} by their letters, so that "100" comes before "20". Compare numbers, as in $number(price) < 20`;
    this.#mismatch = new InputError(`${place}: {% ${excerpt(source)} %} ${problem}.`);
  }

  checkComparisons(): void {
    if (this.#mismatch) throw this.#mismatch;
  }

  /** Whether the action names a field that the listing lacks, which the row's own read may have. */
  get wantsRead(): boolean {
    const missing = this.#unseen.filter(isMissing);
    return missing.length > 0 && missing.every(({ place }) => place.startsWith("action"));
  }

  checkNames(): void {
    const missing = this.#unseen.find(isMissing);
    if (!missing) return;
    const { place, dependency, reached, others } = missing;
    const { variable, names } = dependency;
    const inputs = this.recipe.inputs.map(({ name }) => name);
    const near = nearest(names[reached] ?? "", others);
    const meant = near && dependencyText({ variable, names: names.with(reached, near) });
    const guess = meant ?? (inputs.includes(names[0] ?? "") ? `$${names[0]}` : undefined);
    const parent = dependencyText({ variable, names: names.slice(0, reached) });
    const isChanged = place.startsWith(CHANGED);
    throw new InputError(
      `${isChanged ? CHANGED : place}: no row has ${dependencyText(dependency)}.${guess ? ` Did you mean ${guess}?` : ""} ` +
        `${parent ? `${parent} has` : "The rows have"}: ${namesText(others)}.` +
        (isChanged ? "" : " Put a text in quotes, and test a field that may be absent with $exists(…)."),
    );
  }
}

function namesAlong(field: string): string[] {
  return parsePlace(field).steps.flatMap((step) => (step.kind === "name" ? step.name : []));
}

/** A null hides what lies below it, unless another row shows that. */
function isMissing({ tried, reached, reachedNull }: Unseen): boolean {
  return tried && reached >= 0 && reached >= reachedNull;
}

/** Whether the value has the name's steps from `depth` on. Where it does not, notes how far it went. */
function holds(value: unknown, depth: number, unseen: Unseen): boolean {
  const name = unseen.dependency.names[depth];
  if (name === undefined) return true;
  if (value === null || value === undefined || (Array.isArray(value) && value.length === 0)) {
    unseen.reachedNull = Math.max(unseen.reachedNull, depth);
    return false;
  }
  if (Array.isArray(value)) return value.some((item) => holds(item, depth, unseen));
  if (isRecord(value) && Object.hasOwn(value, name)) return holds(value[name], depth + 1, unseen);
  if (depth > unseen.reached) Object.assign(unseen, { reached: depth, others: new Set() });
  if (depth === unseen.reached && isRecord(value) && unseen.others.size < MOST_NAMES_KEPT) {
    for (const other of Object.keys(value)) unseen.others.add(other);
  }
  return false;
}

function namesText(names: Iterable<string>): string {
  const all = [...names].map((name) => excerpt(name));
  return all.slice(0, MOST_NAMES_SHOWN).join(", ") + (all.length > MOST_NAMES_SHOWN ? ", …" : "") || "no fields";
}

/** Throws if the recipe reads a column that the table lacks. */
export function checkColumns(recipe: Recipe, table: string, columns: ReadonlySet<string>): void {
  const isJoined = recipe.join?.table === table;
  const { args, rows, verbatim } = recipe.source ?? {};
  const source = { args, rows: verbatim ? undefined : rows };
  const templates = { ...rowTemplates(recipe), source, "join.where": isJoined ? recipe.join?.where : undefined };
  for (const [name, template] of Object.entries(templates)) {
    const lineNames = [table, ...(isJoined ? ["line"] : []), ...(name === "join.where" ? [undefined] : [])];
    for (const { source, where } of expressionsIn(template, name)) {
      for (const { variable, names, optional } of dependenciesIn(`{%${source}%}`)) {
        const [column] = names;
        if (optional || column === undefined || !lineNames.includes(variable) || columns.has(column)) continue;
        const near = nearest(column, columns);
        const guess = near ? ` Did you mean ${dependencyText({ variable, names: [near] })}?` : "";
        throw new InputError(
          `${where}: ${table} has no column "${column}".${guess} Its columns are: ${namesText(columns)}. ` +
            "Where the input declares columns, it has only those.",
        );
      }
    }
  }
}
