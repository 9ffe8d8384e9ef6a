import type { Job } from "../job.ts";

/** Bulk jobs on one site go in the order in which they came. A single call waits for none of them. */
export class Turns {
  readonly #lines = new Map<string, Set<string>>();

  join(job: Job): void {
    const site = siteOf(job);
    if (job.origin !== "call") this.#lines.set(site, (this.#lines.get(site) ?? new Set<string>()).add(job.id));
  }

  isUp(job: Job): boolean {
    const [first = job.id] = this.#lines.get(siteOf(job)) ?? [];
    return job.origin === "call" || first === job.id;
  }

  leave(job: Job): void {
    const line = this.#lines.get(siteOf(job));
    if (line?.delete(job.id) && line.size === 0) this.#lines.delete(siteOf(job));
  }
}

function siteOf({ profile, site }: Job): string {
  return `${profile} ${site}`;
}
