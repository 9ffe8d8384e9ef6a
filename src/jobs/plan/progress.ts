import { SECOND } from "../../clock.ts";
import { message, type Text } from "../../messages/index.ts";
import type { JobContext } from "../context.ts";
import type { PincerEvent } from "../events.ts";
import type { Job } from "../job.ts";

/** How often progress is told. A plan that is done sooner tells none. */
const TELL_EVERY = 3 * SECOND;

/** Tells whoever waits for a long plan how far it has come. Disposing of it tells them that the reading is over. */
export class PlanProgress implements Disposable {
  #toldAt: number;
  #hasTold = false;
  #listed = 0;
  #texts?: { written: number; total: number };

  constructor(
    private readonly context: Pick<JobContext, "events" | "clock">,
    private readonly job: Job,
  ) {
    this.#toldAt = context.clock.now();
  }

  advance(listed: number, total: number | undefined): void {
    this.#listed = Math.max(this.#listed, listed);
    this.#tellIfDue(total !== undefined && total >= listed ? total : undefined);
  }

  /** Notes how many texts the model has dealt with, once the rows are read. */
  write(written: number, total: number): void {
    this.#texts = { written, total };
    this.#tellIfDue(total);
  }

  #tellIfDue(total: number | undefined): void {
    const now = this.context.clock.now();
    if (this.job.trigger || now - this.#toldAt < TELL_EVERY) return;
    this.#toldAt = now;
    this.#hasTold = true;
    this.#tell({ total });
  }

  [Symbol.dispose](): void {
    if (this.#hasTold) this.#tell({ ended: true });
  }

  #tell(state: { total?: number; ended?: boolean }): void {
    const { nonce, conversation } = this.job;
    this.context.events.append({
      type: "planning",
      draft: nonce,
      conversation,
      listed: this.#listed,
      ...this.#texts,
      ...state,
    });
  }
}

export function planningText({ listed, total = 0, written, ended }: PincerEvent & { type: "planning" }): Text {
  if (written !== undefined) return message(ended ? "texts.ended" : "texts.progress", { written, total });
  return ended ? message("plan.read", { listed }) : message("plan.progress", { listed, total });
}
