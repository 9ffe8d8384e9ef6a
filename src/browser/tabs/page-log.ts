import type { CDPSession, Protocol } from "puppeteer-core";
import type { SessionEvents } from "./listeners.ts";

export const LEVELS = ["error", "warning", "info", "debug"] as const;
type Level = (typeof LEVELS)[number];

export interface ConsoleEntry {
  level: Level;
  text: string;
  /** Set for an error that nothing on the page caught. */
  uncaught?: true;
}

export interface RequestEntry {
  number: number;
  method: string;
  url: string;
  type: string;
  status?: number;
  failure?: string;
}

const MOST_ENTRIES = 500;
const LONGEST_TEXT = 2000;
const LEVEL_OF: Record<string, Level> = {
  error: "error",
  assert: "error",
  warning: "warning",
  debug: "debug",
  verbose: "debug",
};

function textOf({ value, description, preview, type }: Protocol.Runtime.RemoteObject): string {
  if (value !== undefined) return String(value);
  if (!preview || (preview.subtype && preview.subtype !== "array")) return description ?? type;
  const isList = preview.subtype === "array";
  const parts = preview.properties.map((part) => (isList ? part.value : `${part.name}: ${part.value}`)).join(", ");
  return isList ? `[${parts}]` : `{${parts}}`;
}

/** The latest entries of one kind, and which of them belong to the current document. */
class Recent<T extends object> {
  readonly #entries: T[] = [];
  readonly #earlier = new WeakSet<T>();

  add(entry: T): void {
    if (this.#entries.push(entry) > MOST_ENTRIES) this.#entries.shift();
  }

  beginDocument(keep: (entry: T) => boolean = () => false): void {
    for (const entry of this.#entries) if (!keep(entry)) this.#earlier.add(entry);
  }

  list(all: boolean): T[] {
    return this.#entries.filter((entry) => all || !this.#earlier.has(entry));
  }
}

type Tracked = RequestEntry & { id: string; loader: string; client: CDPSession };

/** What a tab's pages have logged and requested. It lives in memory only. */
export class PageLog {
  readonly #messages = new Recent<ConsoleEntry>();
  readonly #requests = new Recent<Tracked>();
  readonly #open = new Map<string, Tracked>();
  #count = 0;

  follow(events: SessionEvents, client: CDPSession): void {
    const say = (level: string, text: string, uncaught?: true): void =>
      this.#messages.add({ level: LEVEL_OF[level] ?? "info", text: text.slice(0, LONGEST_TEXT), uncaught });
    events.on("Runtime.consoleAPICalled", ({ type, args }) => say(type, args.map(textOf).join(" ")));
    events.on("Log.entryAdded", ({ entry }) => say(entry.level, [entry.text, entry.url ?? []].flat().join(" ")));
    events.on("Runtime.exceptionThrown", ({ exceptionDetails: { exception, text } }) =>
      say("error", exception ? textOf(exception) : text, true),
    );
    events.on(
      "Network.requestWillBeSent",
      ({ requestId: id, loaderId: loader, request, type = "Other", redirectResponse }) => {
        if (redirectResponse) this.#update(id, { status: redirectResponse.status });
        if (request.url.startsWith("data:")) return;
        const url = request.url.slice(0, LONGEST_TEXT);
        const entry = {
          number: ++this.#count,
          method: request.method,
          url,
          type: type.toLowerCase(),
          id,
          loader,
          client,
        };
        this.#requests.add(entry);
        this.#open.set(id, entry);
      },
    );
    events.on("Network.responseReceived", ({ requestId, response }) =>
      this.#update(requestId, { status: response.status }),
    );
    events.on("Network.loadingFailed", ({ requestId, errorText }) => this.#update(requestId, { failure: errorText }));
  }

  /** Sets the entries so far aside as an earlier document's, except the request that fetched the new one. */
  beginDocument(loader: string): void {
    this.#messages.beginDocument();
    this.#requests.beginDocument((request) => request.loader === loader);
    for (const [id, request] of this.#open) if (request.loader !== loader) this.#open.delete(id);
  }

  messages(all = false): ConsoleEntry[] {
    return this.#messages.list(all);
  }

  requests(all = false): RequestEntry[] {
    return this.#requests.list(all).map(({ id: _id, loader: _loader, client: _client, ...entry }) => entry);
  }

  /** The body of a logged response, or undefined once Chrome has dropped it. */
  async body(number: number): Promise<Protocol.Network.GetResponseBodyResponse | undefined> {
    const request = this.#requests.list(true).find((entry) => entry.number === number);
    return request?.client.send("Network.getResponseBody", { requestId: request.id }).catch(() => undefined);
  }

  #update(id: string, outcome: Partial<RequestEntry>): void {
    Object.assign(this.#open.get(id) ?? {}, outcome);
    this.#open.delete(id);
  }
}
