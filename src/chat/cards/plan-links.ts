import { createHmac, timingSafeEqual } from "node:crypto";
import { isTrustworthy } from "../../browser/live/index.ts";
import { type Clock, DAY } from "../../clock.ts";
import { InputError } from "../../errors.ts";
import type { Job, Jobs } from "../../jobs/index.ts";

const LIFE_AFTER_THE_END = DAY;

interface LinkParts {
  jobs: Pick<Jobs, "get">;
  clock: Clock;
  /** The gateway's token. A new one ends every link. */
  token: { readonly value: string };
  publicUrl: string | undefined;
}

/** Links that show one job's rows, and nothing else. A card goes to a whole group, so a link can change nothing. */
export class PlanLinks {
  constructor(private readonly parts: LinkParts) {}

  /** A link to the whole plan. There is none where a phone could not reach the gateway, or only unencrypted. */
  linkTo(job: Job): string | undefined {
    const { publicUrl } = this.parts;
    if (!publicUrl || !isTrustworthy(new URL(publicUrl))) return undefined;
    return new URL(`/plan/${job.id}-${this.#signature(job)}`, publicUrl).href;
  }

  /** The id of the job that a link's code opens, if it still does. */
  open(code: string): string | undefined {
    const [, id, signature] = /^(j\d+)-([\da-f]{32})$/.exec(code) ?? [];
    if (!id || !signature) return undefined;
    try {
      const job = this.parts.jobs.get(id);
      const expired = job.endedAt !== undefined && this.parts.clock.now() - job.endedAt > LIFE_AFTER_THE_END;
      return !expired && timingSafeEqual(Buffer.from(signature), Buffer.from(this.#signature(job))) ? id : undefined;
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  #signature({ id, nonce }: Job): string {
    return createHmac("sha256", this.parts.token.value).update(`plan ${id} ${nonce}`).digest("hex").slice(0, 32);
  }
}
