import { message } from "../../messages/index.ts";
import type { ListFormat } from "../../skills/format/html.ts";
import type { Skill, SkillInput } from "../../skills/format/skill.ts";
import { claim, idOf, plural, variableName } from "../../skills/names.ts";
import type { Listed } from "../resource/listed.ts";
import { titleFrom } from "../resource/meanings.ts";
import { type Filter, findFilters, queriesOf } from "./filters.ts";
import { addressOf, type FoundList, listSkill, nounsOf, walk } from "./list.ts";
import { isAbout, type Query, withQuery } from "./queries.ts";
import type { Site } from "./site.ts";
import { findTotal } from "./total.ts";

const MOST_CHOICES_NAMED = 20;

type NamedFilter = Filter & { title: string; parameter: string };

export interface PageListing extends Listed {
  skill: Skill;
  /** The list's own page, from which the resource's other skills are called too. */
  page: string;
}

/** The list's skill, with its total and its filters. `fields` are the record's, each by its name and title. */
export async function listingOf(
  site: Site,
  found: FoundList,
  name: string,
  fields: [string, string][],
): Promise<PageListing> {
  const path = addressOf(found);
  const total = await findTotal(
    site,
    found.format,
    queriesOf(found).map((query) => withQuery(path, query)),
  );
  const format: ListFormat = { ...found.format, total };
  const { fixed, filters, unlearned } = await findFilters(
    site,
    { ...found, format },
    fields.map(([field]) => field),
  );
  const nouns = await nounsOf(site, found);
  const page = withQuery(path, fixed);
  const taken = new Set<string>();
  const named: NamedFilter[] = [];
  for (const filter of filters) {
    const words = [filter.name, ...(filter.companions ?? []).map(([, value]) => value)];
    const [field, fieldTitle] = fields.findLast(([one]) => words.some((word) => isAbout(word, one))) ?? [];
    const title = fieldTitle ?? (await columnOf(site, found, filter.name)) ?? titleFrom(filter.name);
    named.push({
      ...filter,
      title,
      parameter: claim(taken, variableName((filter.companions && field) || filter.name)),
    });
  }
  const skill = listSkill(site, format, page, {
    id: idOf(name, "list", plural(nouns.noun)),
    name: `List ${plural(nouns.name)}`,
    description: `List ${plural(nouns.name)}. Gives id, text, cells.`,
    api: { method: "GET", path: page, page },
    parameters: named.map(parameterOf),
  });
  const cleared = named.flatMap(({ name: sentAs, sticky }): Query => (sticky ? [[sentAs, ""]] : []));
  const { rows } = await walk(site, format, withQuery(path, [...fixed, ...cleared]), 1);
  return {
    ...nouns,
    skill,
    page,
    call: { skill: skill.id, args: {} },
    rows,
    filters: named.map(({ name: sentAs, parameter, title, shown, companions }) => ({
      name: parameter,
      title,
      shown,
      type: "string",
      required: false,
      ...(companions && { property: sentAs }),
    })),
    notes: unlearned.map((query) =>
      message("learn.noFilter", { filter: [...new Set(query.map(([one]) => one))].join(", "), page }),
    ),
  };
}

/** The heading of the column in which every row showed a filter's value. A name such as `f0_1` says nothing. */
async function columnOf(site: Site, { loads, format }: FoundList, filter: string): Promise<string | undefined> {
  const load = loads.find(({ url }) => new URL(url).searchParams.get(filter));
  if (!load) return undefined;
  const value = new URL(load.url).searchParams.get(filter)?.toLowerCase();
  const rows = (await site.listed(load, format)).rows.map(({ cells }) => Object(cells));
  const headings = rows.length > 1 ? Object.keys(rows[0]) : [];
  return headings.find((heading) => rows.every((cells) => String(cells[heading]).toLowerCase() === value));
}

/** A filter of several parameters is one object, so that its value can never be sent without its companions. */
function parameterOf(filter: NamedFilter): NonNullable<SkillInput["parameters"]>[number] {
  const { name: sentAs, parameter: name, sticky, title, choices, companions } = filter;
  const common = { name, location: "query", description: describe(title, choices) } as const;
  if (!companions)
    return { ...common, type: "string", ...(sentAs !== name && { sentAs }), ...(sticky && { default: "" }) };
  return {
    ...common,
    description: `Give {"${sentAs}": VALUE}. ${common.description}`,
    type: "object",
    style: "form",
    repeat: true,
    properties: [
      ...companions.map(([one, value]) => ({ name: one, required: false, default: value })),
      { name: sentAs, type: "string", required: true },
    ],
  };
}

function describe(title: string, choices: Filter["choices"] = []): string {
  const values = choices
    .slice(0, MOST_CHOICES_NAMED)
    .map(([value, label]) => (label && label !== value ? `${value} (${label})` : value));
  return values.length > 0 ? `${title}: ${values.join(", ")}` : title;
}
