import { render } from "../../expressions/index.ts";
import { checkChange, fieldsUsedBy, withChoices } from "../../resources/index.ts";
import type { Job } from "../job.ts";
import type { Journal } from "../journal/journal.ts";
import type { Requests } from "../pace/requests.ts";
import { skillOf } from "../recipe/bundle.ts";
import { fieldNames } from "../recipe/operation.ts";

/** Reads the names for the ids in a resource's fields into the job's own copy, so that its run and undo agree with its card. */
export async function withNamedChoices(
  journal: Journal,
  requests: Requests,
  job: Job,
  signal: AbortSignal,
): Promise<Job> {
  const { bundle } = job;
  const { recipe, resource: written } = bundle;
  if (!written || !Object.values(written.fields).some(({ choices }) => choices)) return job;
  // A listing, a create and a delete show whole records.
  const wanted = fieldNames(recipe).length > 0 ? fieldsUsedBy(recipe) : Object.keys(written.fields);
  const resource = await withChoices(written, wanted, async (call) => {
    const args = Object(await render(call.args, {}, {}));
    const pages = await Array.fromAsync(requests.list(skillOf(bundle, call), args, { path: call.path }, signal));
    return pages.flat().map(({ record }) => record);
  });
  checkChange(recipe, resource, skillOf(bundle, resource.list));
  journal.setPart(job.id, "bundle", { ...bundle, resource });
  return { ...job, inputs: job.inputs, bundle: { ...bundle, resource } };
}
