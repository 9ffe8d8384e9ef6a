import { copyFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type Command, Option } from "commander";
import { InputError, messageOf, PincerError } from "../../errors.ts";
import { message, worded } from "../../messages/index.ts";
import { askAndRun, finish, planOf, printJob, whilePlanning } from "../follow.ts";
import { collectPair, handler, type Session, upload, YES } from "../session.ts";

const FILTER = ["--filter <name=value>", "a parameter of the resource's list", collectPair] as const;

type Pairs = Record<string, string>;

async function exportFile(
  session: Session,
  resource: string,
  path: string,
  { filter, where: condition, fields }: { filter?: Pairs; where?: string; fields?: string },
): Promise<void> {
  const format = /\.(csv|xlsx)$/i.exec(path)?.[1]?.toLowerCase();
  if (!format) throw new InputError(`${path} must end in .csv or .xlsx.`);
  if (!statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`There is no folder ${dirname(path)}. Check the path.`);
  }
  const where = condition === undefined || condition.includes("{%") ? condition?.trim() : `{% ${condition} %}`;
  const names = fields?.split(",").flatMap((name) => name.trim() || []);
  const asked = { resource, filter, where, fields: names, format, profile: session.options.profile };
  const first = await session.call("resources.export", asked);
  const { waitsFor } = first;
  const { files, data, text } =
    waitsFor && "approval" in waitsFor ? await askAndRun(session, waitsFor.approval) : first;
  const [file] = files ?? [];
  if (!file) throw new PincerError(text);
  try {
    copyFileSync(file.path, path);
  } catch (error) {
    throw new InputError(`Cannot write ${path} (${messageOf(error)}). Close it if it is open, or name another file.`);
  }
  session.output.result({ file: resolve(path), ...Object(data) }, `${path}: ${file.caption}`);
}

async function importFile(
  session: Session,
  resource: string,
  path: string,
  { input = {}, ...options }: { filter?: Pairs; input?: Pairs; create?: boolean; dryRun?: boolean },
): Promise<void> {
  const { filter, create, dryRun } = options;
  const reading = Object.fromEntries(
    Object.entries(input).map(([name, value]) => [name.replace(/^sheet\./, ""), value]),
  );
  const asked = { resource, file: upload(path), filter, create, dryRun, reading, profile: session.options.profile };
  const planned = await whilePlanning(session, session.call("resources.importFile", asked));
  const job = await planOf(session, planned);
  if (planned.newLines) session.output.warn(worded(message("import.createFlag"), job.language));
  await (dryRun ? printJob(session, job) : finish(session, job));
}

export function addSpreadsheetCommands(program: Command): void {
  program
    .command("export")
    .description("write a resource's records to a spreadsheet, to edit and import")
    .argument("<resource>")
    .argument("<file>", "ends in .xlsx or .csv")
    .option(...FILTER)
    .option("--where <expression>", "a condition on the fields, such as 'stock < 5'")
    .option("--fields <a,b>", "only these fields")
    .option(...YES)
    .action(handler(exportFile));
  program
    .command("import")
    .description("plan the changes in an edited export or any other spreadsheet, ask, and run them")
    .argument("<resource>")
    .argument("<file>")
    .option("--create", "also create a record for each new line")
    .option(...FILTER)
    .option("--input <name=value>", "sheet.encoding, sheet.decimal or sheet.dates, for an ambiguous file", collectPair)
    .addOption(new Option("--dry-run", "print the plan and stop").conflicts("yes"))
    .option(...YES)
    .action(handler(importFile));
}
