import type { Calendar, EvalRequest } from "../request.ts";
import { changes } from "./changes.ts";
import { corrections } from "./corrections.ts";
import { questions } from "./questions.ts";
import { routines } from "./routines.ts";
import { sales } from "./sales.ts";
import { sheets } from "./sheets.ts";
import { unclear } from "./unclear.ts";

export function allRequests(day: Calendar): (EvalRequest & { group: string })[] {
  const groups = { changes, questions, sheets, sales: sales(day), routines, corrections, unclear };
  return Object.entries(groups).flatMap(([group, requests]) => requests.map((one) => ({ ...one, group })));
}
