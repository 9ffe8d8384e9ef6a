import { InputError } from "../../errors.ts";
import { isRecord, selectPath } from "../../expressions/index.ts";
import { extract, recordsOf, SiteError, type Skill } from "../../skills/index.ts";
import type { Values } from "../job.ts";
import type { Requests } from "../pace/requests.ts";
import { skillOf } from "../recipe/bundle.ts";
import type { Basis, Change } from "../recipe/change.ts";
import type { Call } from "../recipe/schema.ts";

const MOST_REMEMBERED = 500;

/** Makes a recipe's lookups for each row. A call that many rows share, such as for an exchange rate, is made once. */
export class Lookups {
  readonly #results = new Map<string, Promise<unknown>>();

  constructor(
    private readonly change: Change,
    private readonly requests: Requests,
    private readonly signal: AbortSignal,
  ) {}

  /** The row's own variables with each result added. Throws InputError for a failure that is this row's alone. */
  async for({ record, own }: Basis): Promise<Values | undefined> {
    let variables = own;
    for (const [name, call] of Object.entries(this.change.recipe.lookups ?? {})) {
      const args = await this.change.argumentsOf(call, { record, own: variables });
      variables = { ...variables, [name]: await this.#remembered(name, call, args) };
    }
    return variables;
  }

  #remembered(name: string, call: Call, args: Values): Promise<unknown> {
    const key = JSON.stringify([name, args]);
    const result = this.#results.get(key) ?? this.#call(name, call, args);
    this.#results.delete(key);
    this.#results.set(key, result);
    const [oldest] = this.#results.keys();
    if (oldest && this.#results.size > MOST_REMEMBERED) this.#results.delete(oldest);
    return result;
  }

  async #call(name: string, call: Call, args: Values): Promise<unknown> {
    const skill = skillOf(this.change.bundle, call);
    try {
      const { data } = await this.requests.read(skill, args, this.signal);
      return call.path === undefined ? resultOf(skill, data) : selectPath(data, call.path);
    } catch (error) {
      const kind = error instanceof SiteError ? error.outcome.kind : undefined;
      if (error instanceof Error && (kind === "refused" || kind === "unclear")) {
        throw new InputError(`the lookup $${name} failed: ${error.message}`);
      }
      throw error;
    }
  }
}

/** What a call of the skill gives. Where `response.records` finds one record, its fields can be named directly too. */
function resultOf(skill: Skill, data: unknown): unknown {
  const result = extract(skill, data);
  const [record, ...others] = skill.response.records === undefined ? [] : recordsOf(skill, data);
  return isRecord(result) && isRecord(record) && others.length === 0 ? { ...record, ...result } : result;
}
