import type { Jobs } from "../jobs/index.ts";
import { message } from "../messages/index.ts";
import type { ToolResult } from "../tools/call.ts";
import { jobOf } from "./results.ts";

/** The plans of a turn whose cards wait while the model may still mend them. */
export class HeldPlans {
  /** The plans whose cards are held back, by job, each with the step that made it. */
  readonly #held = new Map<string, { result: ToolResult; step: number }>();

  constructor(private readonly jobs: Pick<Jobs, "get" | "cancel" | "preview">) {}

  hold(result: ToolResult, step: number): void {
    const id = jobOf(result);
    if (id) this.#held.set(id, { result, step });
  }

  /** Cancels the plan that a later step's plan mends: the one with a field in common, or else the only one. */
  replaceBy(result: ToolResult, step: number): void {
    const id = jobOf(result);
    const earlier = [...this.#held].flatMap(([held, made]) => (made.step < step ? held : []));
    if (!id || earlier.length === 0) return;
    const fieldsOf = (job: string): Set<string> => new Set(this.jobs.preview(job).fields.map(({ name }) => name));
    const alike = earlier.find((held) => !fieldsOf(held).isDisjointFrom(fieldsOf(id)));
    const mended = alike ?? (earlier.length === 1 ? earlier[0] : undefined);
    if (!mended) return;
    this.#held.delete(mended);
    if (this.jobs.get(mended).state === "planned") this.jobs.cancel(mended, message("plan.mended", { by: id }));
  }

  /** The results whose cards are still to be shown. */
  get left(): ToolResult[] {
    return [...this.#held.values()].map(({ result }) => result);
  }
}
