import type { Exchange } from "../browser/traffic/index.ts";
import { PincerError } from "../errors.ts";
import { siteName } from "../skills/names.ts";
import { type Consult, mendFor, withBetterNames } from "./adviser.ts";
import { type Drafts, draftsOf, survey } from "./draft.ts";
import type { Endpoint } from "./endpoints/endpoint.ts";
import { draftSkill } from "./endpoints/skill.ts";
import { type Read, type Trial, tryRead } from "./trial.ts";

export { named } from "./renaming.ts";

/** Drafts whose reads were tried. */
export interface Lesson extends Drafts {
  site: string;
  /** Every id begins with it. */
  name: string;
  /** For each read that was tried, by its id. */
  tried: Record<string, Tried>;
}

export type Tried = { kind: "works" } | { kind: "mended"; change: string } | { kind: "fails"; reason: string };

interface Means {
  read: Read;
  consult: Consult;
  signal: AbortSignal;
}

const MOST_MENDED = 3;

export async function lessonOf(recording: Exchange[], { read, consult, signal }: Means): Promise<Lesson> {
  const found = survey(recording);
  const site = (found.edits[0]?.write.call ?? found.endpoints[0]?.sample)?.route.origin;
  if (!site) {
    throw new PincerError(
      "The tab has made no call to a JSON API yet, and is still being watched. Load the list, edit one item, and " +
        "finish again. A site that loads a whole page at each step cannot be learned.",
    );
  }
  const name = siteName(new URL(site).hostname);
  const seen = survey(recording, name);
  const attempt = async (endpoint: Endpoint): Promise<Trial> => {
    const trial = await tryRead(draftSkill(endpoint, recording).skill, endpoint, read);
    signal.throwIfAborted();
    return trial;
  };

  const tried: Lesson["tried"] = {};
  let mends = 0;
  for (const endpoint of seen.endpoints.filter(({ sample }) => sample.effect === "read")) {
    let trial = await attempt(endpoint);
    if (trial.kind === "fails" && mends++ < MOST_MENDED) {
      const mend = await mendFor(draftSkill(endpoint, recording).skill, endpoint.sample.reply, trial.reason, consult);
      const again = mend && (await attempt({ ...endpoint, mend }));
      if (again?.kind === "works") [trial, endpoint.mend] = [again, mend];
    }
    if (trial.kind === "fails") {
      tried[endpoint.id] = trial;
      continue;
    }
    tried[endpoint.id] = endpoint.mend ? { kind: "mended", change: JSON.stringify(endpoint.mend) } : { kind: "works" };
    for (const slot of trial.needs) slot.required = true;
    endpoint.pageSize = trial.pageSize;
  }
  const lesson = await withBetterNames({ site, name, tried, ...draftsOf(seen) }, consult);
  signal.throwIfAborted();
  return lesson;
}
