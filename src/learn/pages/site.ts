import type { Exchange } from "../../browser/traffic/index.ts";
import type { ListFormat } from "../../skills/format/html.ts";
import { type Skill, type SkillInput, skillSchema } from "../../skills/format/skill.ts";
import { type Form, readForms } from "../../skills/html/in-page-forms.ts";
import { readRows } from "../../skills/html/in-page-rows.ts";
import { type ListData, listData } from "../../skills/html/list.ts";
import type { Evaluate } from "../../skills/html/pages.ts";
import type { LiveForms } from "../live-forms.ts";
import type { Read } from "../trial.ts";
import { type Outline, readOutline } from "./in-page-outline.ts";
import { findRows, type RowQuery, type RowShape } from "./in-page-row-shape.ts";

export interface Page {
  url: string;
  html: string;
}

/** A page that the person loaded, and its place in the recording. */
export interface Visit extends Page {
  at: number;
}

export function withoutFragment(url: string): string {
  return url.replace(/#.*/s, "");
}

/** One site's pages: those in the recording, and those that learning fetches to compare with them. */
export class Site {
  readonly visits: Visit[];
  readonly #outlines = new Map<Page, Promise<Outline>>();

  constructor(
    readonly origin: string,
    readonly recording: Exchange[],
    readonly read: Read,
    private readonly evaluate: Evaluate,
    readonly liveForms: (address: string) => Promise<LiveForms>,
  ) {
    this.visits = recording.flatMap(({ method, url, status, responseHeaders, responseBody: html }, at) => {
      const isPage = method === "GET" && status === 200 && responseHeaders["content-type"]?.includes("html");
      return isPage && html && url.startsWith(`${origin}/`) ? [{ url: withoutFragment(url), html, at }] : [];
    });
  }

  skill({ api, ...rest }: SkillInput): Skill {
    return skillSchema.parse({
      ...rest,
      api: { baseUrl: this.origin, ...api },
      meta: { tags: ["learned"], ...rest.meta },
    });
  }

  /** Fetches a page of the site, or gives undefined if it cannot be had. */
  async fetch(address: string): Promise<Page | undefined> {
    const api = { method: "GET", path: pathOf(address), headers: { accept: "text/html" } };
    const reply = await this.read(this.skill({ id: "page", api, response: { type: "text" } }), {}).catch(
      () => undefined,
    );
    return reply && { url: reply.url ?? address, html: String(reply.data) };
  }

  async forms({ html, url }: Page, selector?: string): Promise<Form[]> {
    return (await this.evaluate(readForms, { html, url, selector })).forms;
  }

  async listed({ html, url }: Page, list: ListFormat): Promise<ListData> {
    return listData(await this.evaluate(readRows, { html, url, list }), list, new URL(url));
  }

  outline(page: Page): Promise<Outline> {
    const outline = this.#outlines.get(page) ?? this.evaluate(readOutline, { html: page.html, url: page.url });
    this.#outlines.set(page, outline);
    return outline;
  }

  rows({ html, url }: Page, query: Pick<RowQuery, "key" | "keys">): Promise<RowShape | undefined> {
    return this.evaluate(findRows, { html, url, ...query });
  }
}

/** An address as a skill's `api.path`, in which braces would be placeholders. */
export function pathOf(address: string | URL): string {
  const { pathname, search } = new URL(address);
  return (pathname + search).replace(/[{}]/g, encodeURIComponent);
}
