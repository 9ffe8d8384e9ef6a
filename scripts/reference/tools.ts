import { parametersIn } from "../../src/gateway/browser/commands.ts";
import { browserSpecs } from "../../src/gateway/browser/tools.ts";
import { OUTCOME_TOOL, REPLACED } from "../../src/gateway/mcp-clients/tools.ts";
import { type ActionRisk, actions } from "../../src/tools/browser/index.ts";
import type { ToolSpec } from "../../src/tools/call.ts";
import { parametersOf } from "../../src/tools/tool.ts";
import { cell, code, glossary, table } from "./markdown.ts";

const ASKS: Record<ActionRisk, string> = {
  read: "no",
  navigate: "for another site",
  interact: "once a site",
  always: "always",
};

function argumentsOf(schema: Record<string, unknown>): string {
  return glossary(
    parametersIn(schema).map(({ key, kind, required, description }) => [
      `${key}${kind === "list" ? "[]" : ""}${required ? "" : "?"}`,
      description,
    ]),
  );
}

function toolTable(specs: ToolSpec[]): string {
  const rows = specs.map(({ name, description, parameters }) =>
    name === "browser"
      ? [code(name), "Use the browser.", "`action` and its arguments: see [Browser actions](#browser-actions)"]
      : [code(name), cell(description), argumentsOf(parameters)],
  );
  return table(["Tool", "What it does", "Arguments"], rows);
}

export function toolSections(modelTools: ToolSpec[]): string[] {
  const actionRows = actions
    .filter(({ offered }) => offered)
    .map(({ name, description, input, risk, reach }) => [
      code(name),
      cell(description),
      argumentsOf(parametersOf(input)),
      ASKS[risk === "navigate" && !reach ? "read" : risk],
    ]);
  const replaced = [...REPLACED].map(code).join(" and ");
  return [
    "## The model's tools",
    "Besides these, each skill is a tool under its id. `find_skills` is offered past 30 skills. Any argument may be a pointer, or `pointer#JSONPath`. `?` marks an optional argument, and `[]` a list.",
    toolTable(modelTools),
    "## Browser actions",
    "The actions of the model's `browser` tool. Each step of `ai_browse` asks as that action would.",
    table(["Action", "What it does", "Arguments", "Asks"], actionRows),
    "## MCP tools",
    "Both [servers](mcp.md) have these:",
    toolTable(browserSpecs()),
    `\`pincer mcp\` adds the model's tools, but for ${replaced}, and this:`,
    toolTable([OUTCOME_TOOL]),
  ];
}
