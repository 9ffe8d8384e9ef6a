import type { ToolParts } from "../parts.ts";
import type { Tool } from "../tool.ts";
import { automate } from "./automate.ts";
import { browserTools } from "./browser.ts";
import { exportOrImport } from "./export-or-import.ts";
import { learnSite } from "./learn-site.ts";
import { manageJobs } from "./manage-jobs.ts";
import { planBatch } from "./plan-batch.ts";
import { queryResource } from "./query-resource.ts";
import { queryStoredData } from "./query-stored-data.ts";
import { readFormat } from "./read-format.ts";
import { recordHistory } from "./record-history.ts";
import { saveToLibrary } from "./save-to-library.ts";

export function builtInTools(parts: ToolParts): Tool[] {
  return [
    planBatch(parts),
    queryResource(parts),
    queryStoredData(parts),
    exportOrImport(parts),
    ...browserTools(parts),
    manageJobs(parts),
    recordHistory(parts),
    automate(parts),
    saveToLibrary(parts),
    readFormat(parts),
    learnSite(parts),
  ];
}
