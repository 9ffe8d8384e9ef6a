import { InputError } from "../errors.ts";
import { dateVariables, render } from "../expressions/index.ts";
import { type Bundle, skillOf } from "../jobs/recipe/bundle.ts";
import { checkChange, type Resource, withChoices } from "../resources/index.ts";
import { type ReadAll, type Selected, selectRecords } from "../resources/query.ts";
import { Listing, type Ok, recordsOf, type Skill, siteOf } from "../skills/index.ts";
import type { ToolParts } from "./parts.ts";

type Values = Record<string, unknown>;

interface ReadOptions {
  /** Expressions on a row beside the recipe's own, which get the same checks. */
  reads?: object;
  /** The fields that are needed of each record. */
  used: string[];
  profile: string;
  /** The asker's zone, for `$today`. */
  timezone?: string;
  signal: AbortSignal;
}

interface ResourceListing {
  /** The resource, with today's names for its choices. */
  resource: Resource;
  site: string;
  selected: Selected[];
  /** False where the list kept changing while it was read. */
  whole: boolean;
  variables: Values;
}

/** Reads the records that a recipe's `filter` and `where` select, with no job. */
export async function readResource(
  { jobs, clock, timezone: gatewayZone }: Pick<ToolParts, "jobs" | "clock" | "timezone">,
  bundle: Bundle,
  { reads, used, profile, signal, timezone = gatewayZone }: ReadOptions,
): Promise<ResourceListing> {
  const { recipe } = bundle;
  if (!bundle.resource) throw new InputError(`There is no resource "${recipe.resource}".`);
  const { list, key, fields } = bundle.resource;
  const listSkill = skillOf(bundle, list);
  checkChange({ ...recipe, reads }, bundle.resource, listSkill);
  const read = (skill: Skill, args: Values): Promise<Ok> =>
    jobs.read(skill, args, { profile, site: siteOf(skill), signal });
  const readAll: ReadAll = async (call, args) => {
    const skill = skillOf(bundle, call);
    if (!skill.api.paging) return recordsOf(skill, (await read(skill, args)).data, call.path);
    return await recordsIn(new Listing(skill, args, read, { path: call.path }));
  };
  const variables = dateVariables(clock.now(), timezone);
  const argsOf = async (args: object): Promise<Values> => Object(await render(args, {}, variables));
  const resource = await withChoices(bundle.resource, Object.keys(fields), async (call) =>
    readAll(call, await argsOf(call.args)),
  );
  checkChange({ ...recipe, reads }, resource, listSkill);

  const args = await argsOf({ ...list.args, ...recipe.filter });
  const lost = Object.keys(recipe.filter ?? {}).find((name) => args[name] === undefined);
  if (lost) throw new InputError(`filter.${lost}: yields nothing, which would choose every record.`);
  const keyOf = async (record: unknown): Promise<string | undefined> => (await render(key, record, {}))?.toString();
  const listing = new Listing(listSkill, args, read, { path: list.path, keyOf });
  const listed = await recordsIn(listing);
  const selected = await selectRecords(resource, listed, { where: recipe.where, used }, readAll, variables);
  return { resource, site: siteOf(listSkill), selected, whole: listing.whole, variables };
}

async function recordsIn(listing: Listing): Promise<unknown[]> {
  return (await Array.fromAsync(listing)).flat().map(({ record }) => record);
}
