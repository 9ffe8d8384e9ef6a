import { z } from "zod";
import { runQuery } from "../../datastore/query.ts";
import { isExpression } from "../../expressions/index.ts";
import { expressionSchema, fieldsUsedBy } from "../../resources/index.ts";
import { answerQuery, asExpression, type Query } from "../../resources/query.ts";
import { answerOf, nameOfSum } from "../answers/answer.ts";
import { showAnswer, usualOrder } from "../answers/show.ts";
import type { ToolParts } from "../parts.ts";
import { readResource } from "../read-resource.ts";
import { defineTool, type Tool } from "../tool.ts";
import { present } from "../wording/index.ts";
import { bundleFor, recipeOf, riskOfPlanning } from "./plan-batch.ts";

const input = z.strictObject({
  resource: z.string(),
  filter: z.record(z.string(), z.unknown()).optional(),
  where: expressionSchema.optional(),
  fields: z.array(z.string()).optional(),
  groupBy: z.string().optional().describe("A field; each group has a count"),
  sum: z.array(z.string()).optional().describe("Fields or expressions"),
  sort: z.string().optional().describe("A field or count; -field descends"),
  limit: z.int().min(1).optional(),
  show: z.enum(["table", "bar", "line"]).optional().describe("Sends it to the person"),
  title: z.string().optional(),
});

function queryOf({ where, fields = [], groupBy, sum = [], sort }: z.output<typeof input>): Query & { read: object } {
  const sums = Object.fromEntries(sum.map((one) => [nameOfSum(one), asExpression(one)]));
  const isSummary = Boolean(groupBy) || sum.length > 0;
  const shown = isSummary
    ? []
    : [...fields, ...(sort ? [sort.replace(/^-/, "")] : [])].filter((name) => name !== "key");
  const read = [...shown, ...sum, ...(groupBy ? [groupBy] : [])].map(asExpression);
  const used = fieldsUsedBy({ id: "query", where, reads: read });
  return { where, groupBy: groupBy && asExpression(groupBy), sums, used, read };
}

export function queryResource(
  parts: Pick<ToolParts, "library" | "tabs" | "locales" | "jobs" | "clock" | "timezone" | "home">,
): Tool {
  return defineTool({
    name: "query_resource",
    description:
      "Answer a question from all of a resource's records: list, count, group or sum them. It changes nothing.",
    input,
    prepare(asked, { caller }) {
      const { resource, filter, where, groupBy, sum = [] } = asked;
      // As a recipe, the expressions get the checks that a change's do.
      for (const one of [groupBy, ...sum].filter(isExpression)) recipeOf(parts, { resource, where: one }, undefined);
      const recipe = recipeOf(parts, { id: "query", resource, filter, where }, undefined);
      return { asked, bundle: bundleFor(parts, caller, recipe) };
    },
    risk: ({ bundle }, { caller }) => riskOfPlanning(bundle, {}, parts.locales.in(caller.conversation).language),
    async run({ asked, bundle }, { caller: { profile, conversation, person }, signal }) {
      const { read: reads, ...query } = queryOf(asked);
      const { timezone } = parts.locales.of(person);
      const listing = await readResource(parts, bundle, { reads, used: query.used, profile, timezone, signal });
      const rows = await answerQuery(listing.resource, listing.selected, query, listing.variables);

      const isSummary = Boolean(query.groupBy) || Object.keys(query.sums).length > 0;
      const fields = isSummary || !asked.fields?.length ? undefined : ["key", ...asked.fields];
      const sort =
        isSummary && asked.sort?.replace(/^-/, "") === asked.groupBy
          ? asked.sort?.replace(/[^-].*/, "group")
          : (asked.sort ?? usualOrder(asked, rows));
      const page = { pointer: "", fields, sort, offset: 0, limit: asked.limit ?? Infinity };
      const { items }: { items: Record<string, unknown>[] } =
        rows.length > 0 ? Object(await runQuery(rows, page, {})) : { items: [] };
      const cut = items.length < rows.length ? `, of which these are the first ${items.length}` : "";
      const { whole } = listing;
      const says = whole ? `every match${cut && " within its limit"}` : "a list that kept changing while it was read";
      const count =
        isSummary && !cut ? undefined : `${isSummary ? "Groups" : "Records"} that match: ${rows.length}${cut}.`;
      const { language } = parts.locales.in(conversation);
      const result = {
        ...listing,
        bundle: { ...bundle, resource: listing.resource },
        items,
        total: rows.length,
        used: query.used,
      };
      const shown =
        asked.show && items.length > 0
          ? await showAnswer(asked.show, await answerOf(asked, result, language), parts.home, language)
          : undefined;
      return {
        ...shown,
        text: present([count, shown && "The person has been sent this. Do not repeat its numbers."]).join(" "),
        value: items,
        extent: { whole, says },
        read: listing.site,
      };
    },
  });
}
