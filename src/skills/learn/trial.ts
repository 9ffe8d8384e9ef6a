import { messageOf } from "../../errors.ts";
import type { Skill } from "../format/skill.ts";
import { recordsOf } from "../reply/records.ts";
import type { Ok } from "../sites.ts";
import type { Endpoint } from "./endpoints/endpoint.ts";
import { type Slot, sentIn } from "./endpoints/slots.ts";
import type { Fields } from "./values.ts";

/** Makes a read, and throws if it fails. */
export type Read = (skill: Skill, args: Fields) => Promise<Ok>;

/** What trying a read showed: the slots that it cannot do without and a page size that works, or why it fails. */
export type Trial = { kind: "works"; needs: Slot[]; pageSize?: number } | { kind: "fails"; reason: string };

/** Pages are sized for a screen; a job is quicker with large ones. */
const LARGE_PAGE = 100;

export async function tryRead(skill: Skill, { slots, sample }: Endpoint, read: Read): Promise<Trial> {
  const sent = slots.filter((slot) => sentIn(slot, sample) !== undefined);
  const problemWith = async (given: Slot[], extra: Fields = {}): Promise<string | undefined> => {
    const args = { ...Object.fromEntries(given.map((slot) => [slot.name, sentIn(slot, sample)])), ...extra };
    try {
      const { data } = await read(skill, args);
      const lostRows = sample.records?.rows.length && recordsOf(skill, data).length === 0;
      return lostRows ? `the reply has no rows at ${skill.response.records}` : undefined;
    } catch (error) {
      return messageOf(error);
    }
  };

  const optional = sent.filter(({ role, required }) => role === "value" && !required);
  let given = sent.filter(
    ({ role, required }) => role !== "secret" && (required || role === "page" || role === "offset"),
  );
  let needs: Slot[] = [];
  if (await problemWith(given)) {
    const reason = await problemWith([...given, ...optional]);
    if (reason) return { kind: "fails", reason };
    needs = optional;
    for (const slot of optional) {
      const rest = needs.filter((other) => other !== slot);
      if (!(await problemWith([...given, ...rest]))) needs = rest;
    }
  }
  given = [...given.filter(({ required }) => required), ...needs];
  const size = sent.find((slot) => slot.role === "size" && Number(sentIn(slot, sample)) < LARGE_PAGE);
  const takesLargePages = size && skill.api.paging && !(await problemWith(given, { [size.name]: LARGE_PAGE }));
  return { kind: "works", needs, pageSize: takesLargePages ? LARGE_PAGE : undefined };
}
