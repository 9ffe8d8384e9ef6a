import type { Usage } from "../agent/history.ts";
import { aligned } from "../cli/output.ts";
import { oneLine } from "../tools/wording/index.ts";
import type { Verdict } from "./trial.ts";

export interface Report {
  model: string;
  right: number;
  total: number;
  tokens: Usage;
  requests: Verdict[];
}

const rightOf = (verdicts: Verdict[]): number => verdicts.filter(({ right }) => right).length;

export function reportOf(model: string, requests: Verdict[]): Report {
  const sum = (part: keyof Usage): number => requests.reduce((all, { tokens }) => all + tokens[part], 0);
  const tokens = { input: sum("input"), output: sum("output"), calls: sum("calls") };
  return { model, right: rightOf(requests), total: requests.length, tokens, requests };
}

export function reportText({ model, right, total, tokens, requests }: Report): string {
  const misses = requests
    .filter((verdict) => !verdict.right)
    .map(({ id, request, reason, answer }) => {
      const lines = [
        `✗ ${id}: ${request.replaceAll("\n", " → ")}`,
        reason,
        answer && `It said: ${oneLine(answer, 200)}`,
      ];
      return lines.filter(Boolean).join("\n  ");
    });
  const parts = [
    ...Map.groupBy(requests, ({ group }) => group),
    ...Map.groupBy(requests, ({ language }) => (language === "zh" ? "in Chinese" : "in English")),
  ];
  const failed = requests.filter((verdict) => verdict.failed).length;
  const count = (number: number): string => number.toLocaleString("en");
  const summary = [
    `${model} was right at the first card in ${right} of ${total} requests (${Math.round((100 * right) / total)}%).`,
    failed > 0 && `${failed} of the misses ended in an error, and may be the server's fault.`,
    `Tokens: ${count(tokens.input)} in and ${count(tokens.output)} out, in ${count(tokens.calls)} model calls.`,
  ];
  const table = aligned(parts.map(([name, own]) => [name, `${rightOf(own)} of ${own.length}`]));
  return [...misses, table, summary.filter(Boolean).join("\n")].join("\n\n");
}
