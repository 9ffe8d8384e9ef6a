import { headerOf, readColumns, type Sheet } from "../../datastore/index.ts";
import { InputError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import { writtenBy } from "../../resources/index.ts";
import type { Bundle } from "../recipe/bundle.ts";
import { parseRecipe } from "../recipe/schema.ts";
import { isTieColumn } from "./columns.ts";
import { readTie, TIE_COLUMN } from "./exports.ts";

export { fieldOfColumn, valueOfCell } from "./cells.ts";
export { DAYS_KEPT, Exports } from "./exports.ts";

/** Makes the bundle of a recipe that only names a resource into that of an import. Its one input is `sheet`. */
export function importing(bundle: Bundle, { create }: { create: boolean }): Bundle {
  const { resource } = bundle;
  const ref = bundle.recipe.resource;
  if (create && !resource?.create) throw new InputError(message("import.cannotCreate", { ref }));
  const fields = resource ? [...writtenBy(resource, "update"), ...(create ? writtenBy(resource, "create") : [])] : [];
  if (fields.length === 0) throw new InputError(message("import.readOnly", { ref }));
  // Planning narrows `set` to the fields that the sheet changes.
  const set = Object.fromEntries(fields.map((name) => [name, "{% $line %}"]));
  const join = create ? { table: "sheet", column: "key", on: "{% $key %}", unmatched: "create" } : undefined;
  const recipe = { ...bundle.recipe, inputs: [{ name: "sheet", type: "table", required: true }], set, join };
  return { ...bundle, recipe: parseRecipe(recipe, "import"), imports: { create } };
}

/** The id of the export that a sheet came from. Undefined for any other sheet. */
export function exportIdOf(sheet: Sheet): string | undefined {
  try {
    // The column is plain ASCII, so any encoding that can read every byte will find it.
    const options = sheet.original?.decoded === false ? { encoding: "windows-1252" } : {};
    const title = headerOf(sheet, [TIE_COLUMN], options).find(isTieColumn);
    const [column] = title ? readColumns(sheet, { [title]: "string" }, options).columns : [];
    return column?.cells.map(({ value }) => readTie(value)?.id).find(Boolean);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // A damaged export is still an export, and importing it says what is wrong.
    return /\b(x[\da-f]{10}):/.exec(JSON.stringify("tabs" in sheet ? sheet.tabs : ""))?.[1];
  }
}
