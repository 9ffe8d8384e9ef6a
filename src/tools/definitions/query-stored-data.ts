import { queryInput } from "../../datastore/index.ts";
import type { ToolParts } from "../parts.ts";
import { defineTool, type Tool } from "../tool.ts";

export function queryStoredData({ datastore }: Pick<ToolParts, "datastore">): Tool {
  return defineTool({
    name: "query_stored_data",
    description: "Read part of a pointer's value, or count, sum and group it.",
    input: queryInput,
    pointerArgument: "pointer",
    prepare: (query) => query,
    risk: () => ({ kind: "none" }),
    async run(query, { caller: { conversation } }) {
      const value = (await datastore.query(conversation, query)) ?? null;
      return { value, extent: datastore.extentOfQuery(conversation, query, value) };
    },
  });
}
