import type { Focus } from "./schedule.ts";

/** A guard taken out of src/jobs, what the oracle should then say, and where to look for it. */
export interface Bug {
  name: string;
  symptom: RegExp;
  edit: [file: string, right: string, wrong: string];
  focus: Focus;
}

const PLAIN = { batch: 1, read: "one", idempotencyKey: false, replaces: false, singleUseTokens: false } as const;
const DIFFERENCE = { ...PLAIN, job: "action", takes: "difference", changes: "stock", conditional: false } as const;
const TWO_CALLS = { ...DIFFERENCE, job: "update", changes: "both" } as const;
const CREATE = { ...PLAIN, job: "create", parents: false, unique: false } as const;
const LATE = ["time-out", "write that lands after its time-out"] as const;

export const BUGS: Bug[] = [
  {
    name: "a write leaves before its row is synced",
    symptom: /applied twice|was written, but/,
    edit: ["run/group-sync.ts", "durably(this.db, ", "((change) => change())("],
    focus: { ...DIFFERENCE, faults: ["killed gateway"] },
  },
  {
    name: "a difference is sent again after an unclear answer",
    symptom: /applied twice/,
    edit: ["run/verdict.ts", "unchanged && repeatable &&", "unchanged &&"],
    focus: { ...DIFFERENCE, faults: [...LATE] },
  },
  {
    name: "an accepted write is taken for done",
    symptom: /hides a repeat by Chrome/,
    edit: ["run/verdict.ts", 'holds === "unseen" ? "done" : "unknown"', '"done"'],
    focus: { ...DIFFERENCE, sendsOnce: false, faults: ["repeat by Chrome"] },
  },
  {
    name: "one read is trusted",
    symptom: /was written, but is failed/,
    edit: ["run/checker.ts", "[0, 250, 750, 1750, 3000]", "[0]"],
    focus: { ...DIFFERENCE, sendsOnce: false, faults: ["repeat by Chrome", "refusal", "stale read"] },
  },
  {
    name: "one read is trusted after a conflict",
    symptom: /was written, but is skipped/,
    edit: ["run/checker.ts", 'answerOf(row).kind === "conflict"', "false"],
    focus: {
      ...{ ...DIFFERENCE, conditional: true, sendsOnce: false },
      faults: ["repeat by Chrome", "change by someone else", "stale read"],
    },
  },
  {
    name: "Retry-After is cut short",
    symptom: /during Retry-After/,
    edit: ["pace/gate.ts", "(now + wait);", "(now + wait / 2);"],
    focus: { faults: ["429"] },
  },
  {
    name: "a row is not read before its write",
    symptom: /old read/,
    edit: ["run/wave.ts", "const { record } = sighting;", "const record = { ...sighting.record, ...row.before };"],
    focus: { ...DIFFERENCE, takes: "absolute", faults: ["change by someone else"] },
  },
  {
    name: "a row is written on a read that waited for the rest of its batch",
    symptom: /old read/,
    edit: ["run/wave.ts", "2 * PATIENCE", "Infinity"],
    focus: { ...DIFFERENCE, batch: 4, faults: ["time-out"] },
  },
  {
    name: "a row is written on a read that waited for another row's write",
    symptom: /old read/,
    edit: ["run/sender.ts", "LONGEST_IN_LINE = 3000", "LONGEST_IN_LINE = Infinity"],
    focus: { ...DIFFERENCE, by: true, faults: ["time-out"] },
  },
  {
    name: "each attempt has an idempotency key of its own",
    symptom: /applied twice/,
    edit: ["recipe/safety.ts", "nonce.slice(0, -6)", "crypto.randomUUID().slice(0, -6)"],
    focus: { ...DIFFERENCE, idempotencyKey: true, faults: [...LATE] },
  },
  {
    name: "Chrome is not told to send a write once",
    symptom: /could be told not to/,
    edit: ["run/sender.ts", "{ idempotencyKey: key, once }", "{ idempotencyKey: key }"],
    focus: { ...CREATE, sendsOnce: true, faults: ["repeat by Chrome"] },
  },
  {
    name: "an echo is taken for the stored record",
    symptom: /was never written/,
    edit: ["run/checker.ts", "!skillOf(change.bundle, step.call).response.stored", "false"],
    focus: { ...DIFFERENCE, reply: "echo", faults: ["200 that changed nothing"] },
  },
  {
    name: "only the changed fields are compared",
    symptom: /lost its note unseen/,
    edit: ["run/side-effects.ts", "if (!isBlank(was))", "if (false)"],
    focus: { ...DIFFERENCE, replaces: true, faults: [] },
  },
  {
    name: "a job goes on after it has emptied a field",
    symptom: /went on after a field was emptied/,
    edit: ["run/executor.ts", "row.lost && this", "false && this"],
    focus: { ...DIFFERENCE, replaces: true, faults: [] },
  },
  {
    name: "a label is not checked before the write",
    symptom: /went to another store/,
    edit: ["run/wave.ts", "if (label !== undefined)", "if (false)"],
    focus: { ...DIFFERENCE, faults: ["switched store"] },
  },
  {
    name: "a row that was left open is judged by another store's record",
    symptom: /was never written/,
    edit: ["run/checker.ts", "if (why)", "if (false)"],
    focus: { ...DIFFERENCE, changes: "price", faults: ["switched store", "expired login"] },
  },
  {
    name: "a skipped undo remembers the other store's records",
    symptom: /went to another store/,
    edit: ["plan/from-journal.ts", "asOtherThing(change, intent,", "asOtherThing(change, row ?? intent,"],
    focus: { ...DIFFERENCE, faults: ["switched store"] },
  },
  {
    name: "a restored job adds to a row that has moved",
    symptom: /applied twice/,
    edit: ["run/prepare.ts", "restored && !row.op", "false"],
    focus: { ...DIFFERENCE, faults: ["restored backup"] },
  },
  {
    name: "a restored job skips a record that it deleted itself",
    symptom: /was deleted, but is skipped/,
    edit: ["run/wave.ts", "if (!job.restored)", "if (true)"],
    focus: { job: "delete", faults: ["restored backup"] },
  },
  {
    name: "a retry repeats the call that landed",
    symptom: /retried, and applied twice/,
    edit: ["plan/row.ts", "!row.without?.includes(name)", "true"],
    focus: { ...TWO_CALLS, stockCall: "first", faults: ["bad row"] },
  },
  {
    name: "an undo takes back the call that was refused",
    symptom: /what was never added/,
    edit: ["plan/reversal.ts", "landedFields(change.recipe, row)", "Object.keys(row.after)"],
    focus: { ...TWO_CALLS, stockCall: "last", faults: ["bad row"] },
  },
  {
    name: "settling one call as done counts the unsent one too",
    symptom: /what was never added/,
    edit: ["run/attempt.ts", 'state === "failed" ||', "true ||"],
    focus: { ...TWO_CALLS, stockCall: "last", faults: ["rounding"] },
  },
  {
    name: "a create is sent again after an unclear answer",
    symptom: /created twice/,
    edit: ["recipe/safety.ts", '"update") return effect === "delete";', '"update") return true;'],
    focus: { ...CREATE, faults: [...LATE] },
  },
  {
    name: "a new record is not looked for a second time",
    symptom: /hides a repeat by Chrome/,
    edit: ["run/locator.ts", "!sendsOnce ||", ""],
    focus: { ...CREATE, reply: "record", sendsOnce: false, faults: ["repeat by Chrome"] },
  },
  {
    name: "someone else's record with the same SKU is taken for the new one",
    symptom: /which its job did not create/,
    edit: ["run/checker.ts", '!row.created && holds === "other"', "false"],
    focus: { ...CREATE, unique: true, faults: ["rival with the same SKU"] },
  },
  {
    name: "an undo creates a record whose delete never landed",
    symptom: /which exists/,
    edit: ["plan/from-journal.ts", "|| mayStillExist(intent)", ""],
    focus: { ...CREATE, job: "delete", faults: ["200 that changed nothing"] },
  },
  {
    name: "a refused batch is sent again, though a part of it landed",
    symptom: /applied twice/,
    edit: [
      "run/verdict.ts",
      'if (holds === "new")',
      'if (shared && answer === "refused") return "again"; if (holds === "new")',
    ],
    focus: { ...DIFFERENCE, batch: 4, applies: "up to it", faults: ["bad row"] },
  },
];
