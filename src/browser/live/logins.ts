import { randomBytes } from "node:crypto";
import { AttemptLimit, type Refusal, sameSecret } from "../../brute-force.ts";
import { MINUTE } from "../../clock.ts";
import type { Log } from "../../config/log.ts";
import { messageOf, PincerError } from "../../errors.ts";
import { type Language, message } from "../../messages/index.ts";
import { isTrustworthy } from "./origin.ts";
import { type Listener, type LoginRequest, type Socket, Visit, type VisitParts } from "./visit.ts";

const LINK_MINUTES = 10;

interface Parts extends VisitParts {
  log: Log;
  /** Where a person reaches the gateway: the public address, or else its own on loopback. */
  baseUrl: () => string;
}

interface Link {
  request: LoginRequest;
  expiresAt: number;
  /** The link's secret until it is opened; then the key of the one browser that opened it. */
  secret: string;
  guesses: AttemptLimit;
  visit?: Visit;
}

type Attempt<T> = ({ kind: "ok" } & T) | { kind: Refusal };

const newToken = (): string => randomBytes(18).toString("base64url");

/** Single-use links to a live view of a tab. They live in memory only, so a restart ends them. */
export class Logins {
  readonly #links = new Map<string, Link>();
  readonly #listeners = new Set<(request: LoginRequest) => unknown>();
  // Kept apart from each link's own count, so that a stranger's guesses lock nobody out.
  readonly #strangers: AttemptLimit;

  constructor(private readonly parts: Parts) {
    this.#strangers = new AttemptLimit(parts.clock);
  }

  /** Makes a link, with its secret in the fragment, which a link preview never sends. It starts no browser. */
  async link(request: LoginRequest): Promise<string> {
    const { baseUrl, guard, clock } = this.parts;
    if (!isTrustworthy(new URL(baseUrl()))) {
      throw new PincerError(
        `A password would cross the network unencrypted at ${baseUrl()}. Set PINCER_PUBLIC_URL to an https:// address: see docs/logging-in.md.`,
      );
    }
    if (!request.page) await guard.check(request.url);
    for (const id of this.#links.keys()) if (!this.#find(id)) this.#links.delete(id);
    const [id, secret] = [newToken(), newToken()];
    this.#links.set(id, {
      request,
      secret,
      expiresAt: clock.now() + LINK_MINUTES * MINUTE,
      guesses: new AttemptLimit(clock),
    });
    return `${baseUrl()}/login/${id}#${secret}`;
  }

  /** Adds a listener for a tap on Done. It is called after the view has closed. */
  onDone(listener: (request: LoginRequest) => unknown): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Whether a person has a live view of this profile open. */
  inUse(profile: string): boolean {
    return this.#links.values().some(({ request, visit }) => request.profile === profile && visit && !visit.ended);
  }

  /** Whether the link's page may be shown. This spends nothing. */
  peek(id: string): Attempt<{ existingTab: boolean; language: Language; returnTo?: string }> {
    const link = this.#find(id);
    if (!link) return this.#refuse();
    const { page, person, returnTo = person.startsWith("web:") ? "/console/chat" : undefined } = link.request;
    const language = this.parts.locales?.of(person).language ?? "en";
    return { kind: "ok", existingTab: Boolean(page), language, returnTo };
  }

  /** Spends the link, for a key with which its opener can connect, and connect again. */
  open(id: string, secret: string): Attempt<{ key: string }> {
    const link = this.#find(id);
    if (!link || link.visit || !this.#admits(link, secret)) return this.#refuse(link);
    link.secret = newToken();
    link.visit = new Visit(link.request, this.parts, (done) => {
      this.#links.delete(id);
      if (done) this.#announce(link.request);
    });
    this.parts.log.info({ person: link.request.person, profile: link.request.profile }, "A live view was opened");
    return { kind: "ok", key: link.secret };
  }

  /** Checks the key of an opened link, and gives the way to connect a socket to its view. */
  enter(id: string, key: string): Attempt<{ connect(socket: Socket): Listener }> {
    const link = this.#find(id);
    const visit = link?.visit;
    if (!link || !visit || !this.#admits(link, key)) return this.#refuse(link);
    return { kind: "ok", connect: (socket) => visit.connect(socket) };
  }

  /** Ends the links and views that match: all of them when the gateway stops, a person's when they lose access. */
  async close(matches: (request: LoginRequest) => boolean = () => true): Promise<void> {
    const closing = [...this.#links].filter(([, link]) => matches(link.request));
    for (const [id] of closing) this.#links.delete(id);
    await Promise.all(closing.map(([, { visit }]) => visit?.end(message("live.ended"))));
  }

  #find(id: string): Link | undefined {
    const link = this.#links.get(id);
    const live = link?.visit ? !link.visit.ended : link && this.parts.clock.now() < link.expiresAt;
    return live ? link : undefined;
  }

  #admits(link: Link, guess: string): boolean {
    return !link.guesses.throttled && sameSecret(guess, link.secret);
  }

  #refuse(link?: Link): { kind: Refusal } {
    return { kind: (link?.guesses ?? this.#strangers).refuse() };
  }

  #announce(request: LoginRequest): void {
    for (const listener of this.#listeners) {
      Promise.try(listener, request).catch((error) => {
        this.parts.log.error({ error: messageOf(error) }, "What waited for a login could not go on");
      });
    }
  }
}
