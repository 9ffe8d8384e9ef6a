import type { Exchange } from "../browser/traffic/index.ts";
import { PincerError } from "../errors.ts";
import { message } from "../messages/index.ts";
import type { Evaluate } from "../skills/html/pages.ts";
import { siteName } from "../skills/names.ts";
import { isWrite } from "../skills/risk.ts";
import { type Consult, mendFor, withBetterNames } from "./adviser.ts";
import { noiseReason } from "./calls/noise.ts";
import { type Drafts, draftsOf, type Survey, survey } from "./draft.ts";
import type { Endpoint } from "./endpoints/endpoint.ts";
import { draftSkill } from "./endpoints/skill.ts";
import type { LiveForms } from "./live-forms.ts";
import { learnFromPages, postsOf, Site } from "./pages/index.ts";
import type { Learned } from "./resource/listed.ts";
import { type Count, countRows, type Read, type Trial, tryRead } from "./trial.ts";

export { named, toolkitOf } from "./renaming.ts";

/** Drafts whose reads were tried. */
export interface Lesson extends Drafts {
  site: string;
  /** Every skill's id begins with it. */
  name: string;
  /** What each read that was tried showed, by its skill's id. */
  tried: Record<string, Tried>;
  /** What was found out about each resource, in the order of the resources. */
  findings: Finding[];
}

export interface Finding {
  /** How many rows the list has. Absent where it cannot be read without a filter. */
  count?: Count;
  /** The titles of the list's filters. */
  filters: string[];
  shown: Learned["shown"];
}

export type Tried = { kind: "works" } | { kind: "mended"; change: string } | { kind: "fails"; reason: string };

/** What learning needs of the gateway. */
interface Means {
  read: Read;
  /** Runs functions in a tab on that origin. */
  evaluatorOn(origin: string): Evaluate;
  liveForms(address: string): Promise<LiveForms>;
  consult: Consult;
  signal: AbortSignal;
}

const MOST_MENDED = 3;

/** Drafts all that a recording teaches. Throws PincerError with the step to show again, where the recording gives nothing to save. */
export async function lessonOf(recording: Exchange[], means: Means): Promise<Lesson> {
  const { read, evaluatorOn, liveForms, signal } = means;
  const found = survey(recording);
  const saved = recording.findLast(
    (exchange) => exchange.method !== "GET" && (exchange.isNavigation || !noiseReason(exchange)),
  );
  const site =
    found.edits[0]?.write.call.route.origin ??
    URL.parse(saved?.url ?? "")?.origin ??
    found.endpoints[0]?.sample.route.origin;
  if (!site) throw stillWatching(new PincerError(message("learn.noSave")));
  const name = siteName(new URL(site).hostname);

  const pages = new Site(site, recording, read, evaluatorOn(site), liveForms);
  const posts = await postsOf(pages);
  const seen = survey(
    recording.filter((exchange) => !posts.some((post) => post.exchange === exchange)),
    name,
  );
  const tried = await tryReads(seen, means);
  const fromPages = await learnFromPages(pages, posts, seen, name);
  signal.throwIfAborted();
  const skills = [...fromPages.forms.flatMap((form) => form.skills), ...fromPages.skills];
  const { drafts, learned } = draftsOf(
    { ...seen, edits: [...seen.edits, ...fromPages.edits] },
    { learned: fromPages.forms, skills },
  );
  if (learned.length === 0 && fromPages.failure) {
    // A script may have posted a form of the page to its API, and that call may still teach the edit.
    const asCalls = survey(recording, name);
    if (asCalls.edits.length === 0) throw stillWatching(fromPages.failure);
    const triedCalls = await tryReads(asCalls, means);
    return await finished({ site, name, tried: triedCalls }, draftsOf(asCalls), means);
  }
  if (drafts.skills.length === 0) throw stillWatching(new PincerError(message("learn.noSave")));
  for (const skill of skills) if (!isWrite(skill)) tried[skill.id] = { kind: "works" };
  return await finished({ site, name, tried }, { drafts, learned }, means);
}

function stillWatching({ text }: PincerError): PincerError {
  return new PincerError(message("learn.stillWatching", { step: text }));
}

async function finished(
  about: Pick<Lesson, "site" | "name" | "tried">,
  { drafts, learned }: ReturnType<typeof draftsOf>,
  { read, consult, signal }: Means,
): Promise<Lesson> {
  const findings: Finding[] = [];
  for (const { listed, shown } of learned) {
    const skill = drafts.skills.find(({ id }) => id === listed.call.skill);
    const count = skill && (await countRows(skill, listed.call.args, read).catch(() => undefined));
    findings.push({ count, shown, filters: [...new Set(listed.filters.map(({ title }) => title))] });
  }
  const lesson = await withBetterNames({ ...about, ...drafts, findings }, consult);
  signal.throwIfAborted();
  return lesson;
}

/** Makes each read of the API again, and notes in its endpoint what that shows. */
async function tryReads({ endpoints, recording }: Survey, { read, consult, signal }: Means): Promise<Lesson["tried"]> {
  const attempt = async (endpoint: Endpoint): Promise<Trial> => {
    const trial = await tryRead(draftSkill(endpoint, recording).skill, endpoint, read);
    signal.throwIfAborted();
    return trial;
  };
  const tried: Lesson["tried"] = {};
  let mends = 0;
  for (const endpoint of endpoints.filter(({ sample }) => sample.effect === "read")) {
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
  return tried;
}
