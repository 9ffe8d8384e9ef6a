import type { Exchange } from "../../browser/traffic/index.ts";
import { isRecord } from "../../expressions/index.ts";
import { holdersOf, isButton } from "../../skills/html/controls.ts";
import type { Control, Form } from "../../skills/html/in-page-forms.ts";
import { bodyOf } from "../calls/body.ts";
import type { Site, Visit } from "./site.ts";

/** A script may have loaded pieces of pages since the one that holds the form. */
const PAGES_BACK = 4;

/** A form that the person saved. */
export interface Post {
  exchange: Exchange;
  /** What was sent under each name. */
  sent: Map<string, string[]>;
  /** The page that held the form, and the form as it came. Absent where a script made the form up. */
  from?: { page: Visit; form: Form; button?: Control };
}

export function sentFrom(entries: [name: string, value: string][]): Post["sent"] {
  const byName = Map.groupBy(entries, ([name]) => name);
  return new Map([...byName].map(([name, own]) => [name, own.map(([, value]) => value)]));
}

function sentBy(exchange: Exchange): Post["sent"] | undefined {
  const { encoding, body } = bodyOf(exchange) ?? {};
  if (exchange.method !== "POST" || encoding === "json" || !isRecord(body)) return undefined;
  return new Map(Object.entries(body).map(([name, value]) => [name, [value].flat().map(String)]));
}

/** Every form that was posted, but for logins. */
export async function postsOf(site: Site): Promise<Post[]> {
  const posts: Post[] = [];
  for (const [at, exchange] of site.recording.entries()) {
    const sent = exchange.url.startsWith(`${site.origin}/`) && sentBy(exchange);
    if (!sent) continue;
    const from = await originOf(site, at, exchange, sent);
    const signsIn = from?.form.controls.some(({ type, name }) => type === "password" && sent.get(name)?.join(""));
    if (!signsIn && (from || exchange.isNavigation)) posts.push({ exchange, sent, from });
  }
  return posts;
}

async function originOf(site: Site, at: number, { url }: Exchange, sent: Post["sent"]): Promise<Post["from"]> {
  const isTarget = (action?: string): boolean => URL.parse(action ?? "")?.pathname === new URL(url).pathname;
  for (const page of site.visits
    .filter((visit) => visit.at < at)
    .reverse()
    .slice(0, PAGES_BACK)) {
    const fitting = (await site.forms(page)).flatMap((form) => {
      const named = form.controls.filter((control) => isButton(control) && sent.has(control.name));
      const button = named.find(({ name, value }) => sent.get(name)?.includes(value)) ?? named[0];
      const { formaction = form.action, formmethod = form.method } = button?.attributes ?? {};
      const shared = [...sent.keys()].filter((name) => holdersOf(form, name).length > 0 || name === button?.name);
      // Forms that differ only in their record, one in each row, differ in a hidden value or in their address.
      const agreeing = form.controls.filter(
        ({ type, name, value }) => type === "hidden" && sent.get(name)?.includes(value),
      );
      const fits = isTarget(formaction) && formmethod.toUpperCase() === "POST" && shared.length * 2 >= sent.size;
      return fits ? [{ page, form, button, score: shared.length + agreeing.length + Number(formaction === url) }] : [];
    });
    const [best] = fitting.sort((a, b) => b.score - a.score);
    if (best) return best;
  }
  return undefined;
}
