import type { PageRequest, PageResult } from "../../../src/browser/fetch/index.ts";
import type { Faults } from "./faults.ts";
import type { Oracle } from "./oracle.ts";
import type { Answer, Site } from "./site.ts";
import type { Dice, Time } from "./time.ts";
import type { Shape } from "./toolkit.ts";

interface World {
  time: Time;
  dice: Dice;
  faults: Faults;
  shape: Shape;
  site: Site;
  oracle: Oracle;
  /** Called as a request leaves, and as its answer comes. */
  onTraffic(request: PageRequest): void;
}

/** Stands in for the browser's tabs, below the real skill caller: the network, and what Chrome does on it. */
export class Chrome {
  connected = true;
  /** The CSRF token in the loaded page. */
  #token: number | undefined;

  constructor(private readonly world: World) {}

  /** The tabs of one gateway. A dead one sends nothing, and hears nothing; what it has sent still arrives. */
  tabs(isAlive: () => boolean) {
    const retire = () => {
      this.#token = undefined;
    };
    return {
      sendsOnce: () => this.world.shape.sendsOnce,
      screenshot: () => Promise.reject(new Error("This site has no pages")),
      fetch: (_page: unknown, request: PageRequest, signal: AbortSignal) =>
        new Promise((resolve) => {
          signal.throwIfAborted();
          // A pause gives up the reads in flight, but waits for the writes.
          const isHeard = () => isAlive() && !(request.method === "GET" && signal.aborted);
          if (isAlive()) this.#fetch(request, isHeard, (result) => resolve({ result, retire }));
        }),
    };
  }

  #fetch(request: PageRequest, isHeard: () => boolean, resolve: (result: PageResult) => void) {
    const { time, dice, faults, shape, site, oracle } = this.world;
    if (!this.connected) return resolve({ kind: "unsent", reason: "There is no browser.", browser: true });
    this.#token ??= site.token;
    const token = this.#token;
    if (request.unlessTokenMark === String(token)) return resolve({ kind: "same_tokens" });
    if (request.onlyTokens) return resolve({ kind: "new_tokens" });
    oracle.leaves(request);
    const session = { token, store: site.current };
    const mayRepeat = request.method !== "GET" && !(shape.sendsOnce && request.once);

    const end = (ms: number, result: PageResult, answer?: Answer) =>
      time.after(ms, () => {
        this.world.onTraffic(request);
        if (!isHeard()) return;
        if (!this.connected) return resolve({ kind: "lost" });
        if (answer) oracle.hears(request, answer);
        resolve(result);
      });
    const arrive = () => {
      let answer = site.answer(request, session);
      // The connection closed before the answer. The script sees only the answer to the last repeat.
      while (mayRepeat && faults.strike("repeat by Chrome")) answer = site.answer(request, session);
      return answer;
    };
    if (faults.strike("time-out")) {
      const late = faults.strike("write that lands after its time-out");
      time.after(late ? request.timeoutMs + dice.between(1, 20_000) : 50, arrive);
      end(request.timeoutMs, { kind: "timeout" });
    } else if (faults.strike("dropped connection")) {
      if (dice.chance(0.5)) time.after(dice.between(1, 400), arrive);
      end(dice.between(1, 200), { kind: "dropped" });
    } else {
      time.after(dice.between(1, 120), () => {
        const answer = arrive();
        end(dice.between(1, 120), replyOf(answer, request, token), answer);
      });
    }
    this.world.onTraffic(request);
  }
}

function replyOf({ status, body, retryAfter }: Answer, { url }: PageRequest, token: number): PageResult {
  const headers = { "content-type": "application/json", ...(retryAfter && { "retry-after": String(retryAfter) }) };
  const reply = { status, url, headers, body: JSON.stringify(body), redirected: false, binary: false };
  return { kind: "reply", ...reply, tokenMark: String(token) };
}
