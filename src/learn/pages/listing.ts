import type { ListFormat } from "../../skills/format/html.ts";
import type { Skill } from "../../skills/format/skill.ts";
import { claim, idOf, plural, variableName } from "../../skills/names.ts";
import type { Listed } from "../resource/listed.ts";
import { titleFrom } from "../resource/meanings.ts";
import { type Filter, findFilters, isAbout, queriesOf, withQuery } from "./filters.ts";
import { addressOf, type FoundList, listSkill, nounsOf, walk } from "./list.ts";
import type { Site } from "./site.ts";
import { findTotal } from "./total.ts";

const MOST_CHOICES_NAMED = 20;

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
  const { fixed, filters } = await findFilters(
    site,
    found,
    format,
    fields.map(([field]) => field),
  );
  const nouns = await nounsOf(site, found);
  const page = withQuery(path, fixed);
  const taken = new Set<string>();
  const named = filters.map((filter) => {
    const [, title = titleFrom(filter.name)] = fields.findLast(([field]) => isAbout(filter.name, field)) ?? [];
    return { ...filter, title, parameter: claim(taken, variableName(filter.name)) };
  });
  const skill = listSkill(site, format, page, {
    id: idOf(name, "list", plural(nouns.noun)),
    name: `List ${plural(nouns.name)}`,
    description: `List ${plural(nouns.name)}. Gives id, text, cells.`,
    api: { method: "GET", path: page, page },
    parameters: named.map(({ name: sentAs, parameter, sticky, title, choices }) => ({
      name: parameter,
      location: "query",
      type: "string",
      description: describe(title, choices),
      ...(sentAs !== parameter && { sentAs }),
      ...(sticky && { default: "" }),
    })),
  });
  const cleared = named.flatMap(({ name: sentAs, sticky }): [string, string][] => (sticky ? [[sentAs, ""]] : []));
  const { rows } = await walk(site, format, withQuery(path, [...fixed, ...cleared]), 1);
  return {
    ...nouns,
    skill,
    page,
    call: { skill: skill.id, args: {} },
    rows,
    filters: named.map(({ parameter, title, shown }) => ({
      name: parameter,
      title,
      shown,
      type: "string",
      required: false,
    })),
  };
}

function describe(title: string, choices: Filter["choices"] = []): string {
  const values = choices
    .slice(0, MOST_CHOICES_NAMED)
    .map(([value, label]) => (label && label !== value ? `${value} (${label})` : value));
  return values.length > 0 ? `${title}: ${values.join(", ")}` : title;
}
