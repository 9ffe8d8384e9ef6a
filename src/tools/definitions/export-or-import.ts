import { z } from "zod";
import { saveFile } from "../../config/files.ts";
import { isSheet, MAX_FILE_BYTES, readingSchema, type Sheet } from "../../datastore/index.ts";
import { InputError } from "../../errors.ts";
import { dateVariables } from "../../expressions/index.ts";
import type { Bundle } from "../../jobs/index.ts";
import { DAYS_KEPT, exportIdOf, fieldOfColumn, importing } from "../../jobs/sheets/index.ts";
import { message, worded } from "../../messages/index.ts";
import { nearest } from "../../nearest.ts";
import { expressionSchema, fieldsOf, fieldsUsedBy, type Resource } from "../../resources/index.ts";
import type { Caller } from "../call.ts";
import type { ToolParts } from "../parts.ts";
import { readResource } from "../read-resource.ts";
import { defineTool, type Output, parametersOf, type Tool, type ToolContext } from "../tool.ts";
import { FieldWords } from "../wording/index.ts";
import { bundleFor, recipeOf, riskOfPlanning } from "./plan-batch.ts";

const input = z.strictObject({
  action: z.enum(["export", "import"]),
  resource: z.string().optional(),
  where: expressionSchema.optional(),
  fields: z.array(z.string()).optional(),
  format: z.enum(["xlsx", "csv"]).default("xlsx"),
  sheet: z.custom<Sheet>(isSheet, "must be the pointer to a file").optional(),
  create: z.boolean().optional().describe("Also create the new lines"),
  filter: z.record(z.string(), z.unknown()).optional(),
  /** Only these records. */
  keys: z.array(z.string()).optional(),
  reading: readingSchema.optional(),
});

type Input = z.output<typeof input>;

/** What planning an import takes. An export that is sent back names its own resource. */
export function importOf(
  parts: Pick<ToolParts, "exports" | "library" | "locales" | "tabs">,
  caller: Caller,
  { resource, sheet, create = false, filter, reading = {} }: Partial<Input>,
): { bundle: Bundle; inputs: Record<string, unknown> } {
  if (!sheet) throw new InputError("sheet: is required: the pointer to a file.");
  const id = exportIdOf(sheet);
  const from = id === undefined ? undefined : parts.exports.find(id);
  const file = sheet.name;
  if (id && !from) throw new InputError(message("import.exportGone", { file, days: DAYS_KEPT }));
  const ref = resource ?? from?.ref ?? onlyResource(parts, "import.whichResource");
  const recipe = recipeOf(parts, { id: "import", resource: ref, filter: filter ?? from?.filter }, undefined);
  if (from && parts.library.resources.get(ref).id !== from.resource) {
    throw new InputError(
      message("import.otherExport", { file, ref: from.ref, site: from.site, profile: from.profile }),
    );
  }
  const title = worded(message("import.title", { file }), parts.locales.of(caller.person).language);
  const stated = Object.entries(reading).map(([option, value]) => [`sheet.${option}`, value]);
  const bundle = { ...importing(bundleFor(parts, caller, recipe), { create }), title };
  return { bundle, inputs: { sheet, ...Object.fromEntries(stated) } };
}

function onlyResource(
  { library }: Pick<ToolParts, "library">,
  code: "import.whichResource" | "export.whichResource",
): string {
  const refs = library.resources.list().map(({ ref }) => ref);
  const [only] = refs;
  if (only === undefined) throw new InputError(message("export.noResources"));
  if (refs.length > 1) throw new InputError(message(code, { example: only, choices: refs.slice(0, 40).join(", ") }));
  return only;
}

/** The fields' own names. A person may also call one by its title. */
function fieldsCalled(resource: Resource, asked: string[] = []): string[] {
  const all = fieldsOf(resource);
  const names = all.map(({ name }) => name);
  const chosen = asked.flatMap((name) => {
    const field = fieldOfColumn(all, name);
    if (field || name === "key") return field?.name ?? [];
    const near = nearest(name, names) ?? "none";
    throw new InputError(message("export.noSuchField", { name, near, fields: names.join(", ") }));
  });
  return asked.length > 0 ? [...new Set(chosen)] : names;
}

async function exportFile(
  parts: Pick<ToolParts, "jobs" | "clock" | "timezone" | "library" | "exports" | "locales" | "home">,
  { bundle, fields, format, keys }: { bundle: Bundle; fields: string[] } & Pick<Input, "format" | "keys">,
  { caller: { person, profile }, signal }: ToolContext,
): Promise<Output> {
  const { recipe } = bundle;
  const used = [...fields, ...fieldsUsedBy(recipe)];
  const { language, timezone } = parts.locales.of(person);
  const {
    resource,
    site,
    selected: all,
    whole,
  } = await readResource(parts, bundle, { used, profile, timezone, signal });
  const wanted = keys && new Set(keys);
  const selected = all.filter(({ key }) => wanted?.has(key) ?? true);
  const saved = parts.library.resources.list().find((one) => one.ref === recipe.resource);
  // A toolkit that is installed later may have a resource of the same name.
  const ref = saved?.toolkit ? `${saved.toolkit}.${resource.id}` : (recipe.resource ?? resource.id);
  const origin = { ref, resource: resource.id, site, profile, filter: recipe.filter ?? {}, fields, format };
  const content = await parts.exports.write(origin, resource, selected);
  const { today } = dateVariables(parts.clock.now(), timezone);
  const records = new FieldWords({ bundle }, language).records(selected.length);
  const isLarge = Buffer.byteLength(content) > MAX_FILE_BYTES;
  const cautions = [...(whole ? [] : [message("plan.shifting")]), ...(isLarge ? [message("export.tooLarge")] : [])];
  const caption = [message("export.caption", { records }), ...cautions]
    .map((text) => worded(text, language))
    .join("\n");
  const file = { ...saveFile(parts.home, "document", `${resource.id}-${today}.${format}`, content), caption };
  return {
    text: `The person has been sent ${file.name}. ${caption}`,
    data: { rows: selected.length, fields, whole },
    files: [file],
    read: site,
  };
}

export function exportOrImport(
  parts: Pick<ToolParts, "exports" | "library" | "locales" | "tabs" | "jobs" | "clock" | "timezone" | "home">,
): Tool {
  return defineTool({
    name: "export_or_import",
    description:
      "Send a resource's records as a file to edit, or plan the import of a file whose columns are its fields.",
    input,
    parameters: parametersOf(
      input
        .omit({ filter: true, keys: true, reading: true })
        .extend({ sheet: z.string().optional().describe("ref_…") }),
    ),
    prepare(asked, { caller }) {
      if (asked.action === "import") return importOf(parts, caller, asked);
      const { resource = onlyResource(parts, "export.whichResource"), filter, where, format } = asked;
      const bundle = bundleFor(parts, caller, recipeOf(parts, { id: "export", resource, filter, where }, undefined));
      return {
        bundle,
        fields: fieldsCalled(parts.library.resources.get(resource), asked.fields),
        format,
        keys: asked.keys,
      };
    },
    risk: ({ bundle }, { caller }) => riskOfPlanning(bundle, {}, parts.locales.in(caller.conversation).language),
    async run(call, context) {
      if ("format" in call) return await exportFile(parts, call, context);
      const { conversation, person, profile } = context.caller;
      return { job: await parts.jobs.plan({ ...call, conversation, asker: person, profile }, context.signal) };
    },
  });
}
