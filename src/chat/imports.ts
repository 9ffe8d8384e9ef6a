import { isSheet } from "../datastore/index.ts";
import type { Job } from "../jobs/index.ts";
import { exportIdOf } from "../jobs/sheets/index.ts";
import { sayIn } from "../tools/wording/index.ts";
import type { WorkContext } from "./parts.ts";
import { describeFile, type ReceivedFile } from "./received-files.ts";
import { type CallParts, callTool, jobOf } from "./results.ts";

/** Plans the import of a sheet, and shows its card. Returns the job, unless a question has to be answered first. */
export async function importSheet(context: CallParts, asked: object): Promise<Job | undefined> {
  const { jobs, outbox, locales, caller } = context;
  const id = jobOf(await callTool(context, "export_or_import", { action: "import", ...asked }));
  if (!id) return undefined;
  const { newLines: count, files } = jobs.preview(id);
  if (count) {
    const say = sayIn(locales.of(caller.person).language);
    const buttons = [{ id: `/import ${id} create`, label: say("import.createToo") }];
    const title = say("import.askToCreate", { count, file: files[0] });
    outbox.post(caller.conversation, { kind: "card", card: { title, buttons } });
  }
  return jobs.get(id);
}

/**
 * Imports each export that has been sent back, with no model. Gives false where the message is still to be answered:
 * it has no export, or comes with words and an export that changes nothing.
 */
export async function importExports(
  context: CallParts & Pick<WorkContext, "datastore" | "agent">,
  text: string,
  received: ReceivedFile[],
): Promise<boolean> {
  const { datastore, agent, caller } = context;
  let answered = false;
  for (const one of received) {
    const sheet = one.kind === "table" && datastore.resolve(caller.conversation, one.pointer);
    if (!isSheet(sheet) || exportIdOf(sheet) === undefined) continue;
    const job = await importSheet(context, { sheet });
    if (job?.counts.total === 0 && text && agent.available) continue;
    answered = true;
    const said = `The person sent an export back${text ? `, saying ${JSON.stringify(text)}` : ""}.`;
    const planned = job ? ` Pincer has planned its import as job ${job.id}.` : "";
    agent.note(caller.conversation, `${said}${planned}\n${describeFile(context, one)}`);
  }
  return answered;
}
