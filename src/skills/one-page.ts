import { InputError } from "../errors.ts";
import { queryPath } from "../expressions/index.ts";
import { itemCount, pointsOnward, totalOf } from "./extent.ts";
import type { Parameter } from "./format/parameter.ts";
import type { Skill } from "./format/skill.ts";
import { plain } from "./names.ts";
import { type Page, type Read, startsMidway } from "./paging.ts";
import { recordsOf } from "./reply/records.ts";
import type { Arguments } from "./request/arguments.ts";
import { type Ok, SiteError } from "./sites.ts";

const PAGE = /^(p|paged|page(no|num|number|index)?|currentpage)$/;
const OFFSET = /^((page)?offset|skip|start(at|index)?)$/;

function parameterLike(pattern: RegExp, { parameters }: Skill): Parameter | undefined {
  return parameters.find(({ name, location }) => location !== "path" && pattern.test(plain(name)));
}

/** Throws unless the reply of a skill with no paging is its whole list. `identify` tells a record from the others. */
export async function checkUnpaged(
  skill: Skill,
  args: Arguments,
  read: Read,
  { records, reply }: Page,
  { path, identify }: { path?: string; identify: (record: unknown) => Promise<unknown> },
): Promise<void> {
  const held = itemCount(reply.data, records);
  const total = totalOf(skill, reply);
  const page = parameterLike(PAGE, skill);
  const moving = page ?? parameterLike(OFFSET, skill);
  const refuse = (why: string): never => {
    const paging = moving && { type: page ? "page" : "offset", param: moving.name, total: total?.path };
    throw new InputError(
      `${skill.id} gives only part of its list: ${why}. Set the skill's api.paging` +
        `${paging ? `, probably to ${JSON.stringify(paging)}` : ""}. ` +
        `To take just these rows, set the source's limit to ${records.length}.`,
    );
  };
  if (held === 0) return;
  if (total && total.count > held) refuse(`${held} of ${total.count} items`);
  if (pointsOnward(reply)) refuse("its reply points to a next page");
  if (!moving) return;

  const known = new Set(await Promise.all(records.map(identify)));
  const asked = args[moving.name] === undefined ? undefined : Number(args[moving.name]);
  // Pages may count from 0 or from 1.
  const seconds = page ? (asked === undefined ? [1, 2] : [asked + 1]) : [(asked ?? 0) + held];
  for (const second of seconds.filter(Number.isInteger)) {
    const value = moving.type === "string" ? String(second) : second;
    for (const record of await recordsOrNone(skill, read(skill, { ...args, [moving.name]: value }), path)) {
      if (!known.has(await identify(record))) refuse(`with ${moving.name}=${second} it gives other rows`);
    }
  }
}

async function recordsOrNone(skill: Skill, reply: Promise<Ok>, path?: string): Promise<unknown[]> {
  try {
    return recordsOf(skill, (await reply).data, path);
  } catch (error) {
    if (error instanceof InputError || (error instanceof SiteError && error.outcome.kind === "refused")) return [];
    throw error;
  }
}

/** Whether one call's reply is the skill's whole list, in words for the model. Undefined where nothing shows it to be a list. */
export function extentOf(skill: Skill, args: Arguments, reply: Ok): { whole: boolean; says: string } | undefined {
  const { paging } = skill.api;
  if (!paging && itemCount(reply.data, []) === 0) return undefined;
  const records = recordsOf(skill, reply.data, paging?.items);
  const held = itemCount(reply.data, records);
  const total = totalOf(skill, reply)?.count;
  const next = paging?.next && queryPath(reply.data, paging.next).at(-1);
  if (total !== undefined && total > held) return { whole: false, says: `only ${held} of the list's ${total} items` };
  if (next || pointsOnward(reply) || startsMidway(skill, args)) {
    return { whole: false, says: `only one page of the list, with ${held} items` };
  }
  const isNumbered = paging
    ? paging.type === "page" || paging.type === "offset"
    : (parameterLike(PAGE, skill) ?? parameterLike(OFFSET, skill));
  if (isNumbered && total === undefined && held > 0) {
    return { whole: false, says: `one page of the list, with ${held} items; there may be more` };
  }
  return paging || total !== undefined ? { whole: true, says: "the whole list" } : undefined;
}
