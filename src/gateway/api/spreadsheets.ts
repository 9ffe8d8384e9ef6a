import { z } from "zod";
import { readingSchema, readSheet } from "../../datastore/index.ts";
import { procedure } from "../../http/procedures.ts";
import { importOf } from "../../tools/definitions/export-or-import.ts";
import type { Parts } from "../parts.ts";
import { jobView, type Planned } from "./jobs.ts";
import { cliCaller, profile, upload } from "./shared.ts";

const target = z.object({ resource: z.string(), filter: z.record(z.string(), z.string()).optional(), profile });

export function spreadsheetProcedures(
  parts: Pick<Parts, "dispatcher" | "locales" | "browsers" | "exports" | "library" | "tabs" | "jobs">,
) {
  const { dispatcher, locales } = parts;
  return {
    "resources.export": procedure(
      target.extend({ where: z.string().optional(), fields: z.array(z.string()).optional(), format: z.string() }),
      ({ profile, ...asked }, signal) =>
        dispatcher.attempt(cliCaller(parts, profile), "export_or_import", { action: "export", ...asked }, { signal }),
    ),
    "resources.importFile": procedure(
      target.extend({
        file: upload,
        create: z.boolean().optional(),
        dryRun: z.boolean().optional(),
        reading: z.record(z.string(), z.string()).pipe(readingSchema.strict()),
      }),
      async ({ profile, file, dryRun, ...asked }, signal): Promise<Planned & { newLines?: number }> => {
        const caller = cliCaller(parts, profile);
        const work = importOf(parts, caller, { ...asked, sheet: await readSheet(file.content, file.name) });
        const planned = await dispatcher.plan(caller, { kind: "recipe", ...work, dryRun }, signal);
        if ("approval" in planned) return planned;
        const { newLines } = parts.jobs.preview(planned.job.id);
        return { ...jobView(parts, planned.job, locales.of(caller.person).language), newLines };
      },
    ),
  };
}
