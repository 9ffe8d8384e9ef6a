import { MAX_REPLY_BYTES, type PageResult, type Reply } from "../../browser/fetch/index.ts";
import { SECOND } from "../../clock.ts";
import { message, type Text } from "../../messages/index.ts";
import type { Skill } from "../format/skill.ts";
import { readJson } from "../json.ts";
import { isWrite } from "../risk.ts";
import type { Failure, Outcome } from "../sites.ts";
import { isLoginAddress, isLoginPage } from "./login-page.ts";
import { matchesOf, wordsOf } from "./words.ts";

export interface Exchange {
  skill: Skill;
  host: string;
  now: number;
}

/** What the end of a request means. In doubt a write is `unclear`, since all else lets it be sent again. */
export function outcomeOf(result: PageResult, exchange: Exchange): Outcome {
  const { skill, host } = exchange;
  switch (result.kind) {
    case "reply":
      if (skill.response.type === "html") return outcomeOfPage(result, exchange);
      return detourOf(result, exchange) ?? outcomeOfReply(result, exchange);
    case "diverted": {
      const why = message("site.redirected", { host, to: URL.parse(result.to)?.host, skill: skill.id });
      const login = isLoginAddress(result.to);
      if (isWrite(skill)) return login && result.alone ? loggedOut(host) : { kind: "unclear", message: why };
      if (login) return loggedOut(host);
      return skill.response.type === "json" ? loggedOut(host, why) : { kind: "refused", status: 302, message: why };
    }
    case "timeout":
      return { kind: "unclear", message: message("site.timedOut", { host, seconds: skill.api.timeout / SECOND }) };
    case "dropped":
      return { kind: "unclear", message: message("site.dropped", { host }) };
    case "lost":
      return { kind: "lost", message: message("site.browserLost", { host }) };
    case "same_tokens":
    case "new_tokens":
    case "token_refused":
      return loggedOut(host);
    case "unsent": {
      const why = result.browser ? result.reason : message("site.unreachable", { host, why: result.reason });
      return { kind: "unsent", browser: result.browser, message: why };
    }
  }
}

export function loggedOut(host: string, detail?: Text): Failure {
  const why = message("site.loggedOut", { host });
  const said = detail ? message("site.withAdvice", { failure: why, advice: detail }) : why;
  return { kind: "logged_out", message: said, remedy: message("chat.signIn") };
}

/** Judges an HTML reply. Its readers decide whether it is a login page, as a record's form may hold a password too. */
function outcomeOfPage(reply: Reply, exchange: Exchange): Outcome {
  const { status, url, redirected, headers, body } = reply;
  if (redirected && isLoginAddress(url) && isLoginPage(body ?? "")) return loggedOut(exchange.host);
  const outcome = outcomeOfReply(reply, exchange);
  if (body === undefined) return outcome;
  const page = { status, url, redirected, contentType: headers["content-type"] ?? "", html: body };
  // After a redirect, the status is that of the next page, and says nothing of the write.
  if (!redirected || outcome.kind === "ok" || !isWrite(exchange.skill)) return { ...outcome, page };
  return { kind: "unclear", message: message("site.nextPageFailed", { host: exchange.host, status }), page };
}

/** The failure of a reply that was redirected away from the endpoint, or is a page where data was expected. */
function detourOf(reply: Reply, { skill, host }: Exchange): Failure | undefined {
  const { status, redirected, body = "" } = reply;
  const { type } = skill.response;
  const html = reply.headers["content-type"]?.includes("html") || /^\s*<(!doctype html|html)/i.test(body);
  const page = !reply.binary && html && body !== "" && readJson(body) === undefined;
  if (redirected && (isLoginAddress(reply.url) || (page && isLoginPage(body)))) return loggedOut(host);
  const expectsData = type === "json" || type === "csv";
  if (page && expectsData && status < 300 && isLoginPage(body)) return loggedOut(host);
  const pageForData = page && expectsData && status < 300;
  if (isWrite(skill)) {
    // Sites also answer a write that worked with a redirect, and then the status is that of the next page.
    const unclear = pageForData || (redirected && status >= 300);
    return unclear ? { kind: "unclear", message: message("site.pageForResult", { host }) } : undefined;
  }
  if (!pageForData) return undefined;
  if (redirected) return loggedOut(host);
  return { kind: "refused", status, message: message("site.pageForData", { host, skill: skill.id, type }) };
}

function outcomeOfReply(reply: Reply, exchange: Exchange): Outcome {
  const { skill, host } = exchange;
  const { status, headers, url, body } = reply;
  const json = reply.binary || body === undefined ? undefined : readJson(body);
  const failure = failureOf(reply, json, exchange);
  if (failure) return failure;
  if (body === undefined) {
    const why = message("site.tooLarge", { host, megabytes: MAX_REPLY_BYTES / 2 ** 20 });
    return isWrite(skill) ? { kind: "unclear", message: why } : { kind: "refused", status, message: why };
  }
  if (skill.response.type !== "json") return { kind: "ok", status, headers, url, data: body };
  if (json === undefined && /^\s*[[{]/.test(body))
    return { kind: "unclear", message: message("site.brokenJson", { host }) };
  return { kind: "ok", status, headers, url, data: json === undefined ? body || null : json };
}

function failureOf(reply: Reply, json: unknown, { skill, host, now }: Exchange): Failure | undefined {
  const { status } = reply;
  const { response } = skill;
  const isMarked = (path?: string): boolean => status < 500 && matchesOf(json, path).length > 0;
  const words = (path = response.error): string => wordsOf(matchesOf(json, path)) || wordsOf(json ?? reply.body);
  const answer = (): string => [`HTTP ${status}`, words()].filter(Boolean).join(": ");
  const retryAfterMs = retryAfterOf(reply.headers, now);
  const askedToWait = retryAfterMs !== undefined && (status === 403 || (status === 503 && !isWrite(skill)));

  if (status === 401 || isMarked(response.loggedOut)) return loggedOut(host);
  if (status === 429 || askedToWait || isMarked(response.throttled)) {
    return { kind: "throttled", retryAfterMs, message: message("site.slowDown", { host }) };
  }
  if (status === 412 || isMarked(response.conflict)) {
    return { kind: "conflict", message: words(response.conflict) || message("site.conflict") };
  }
  if (status === 502 || status === 503)
    return { kind: "unclear", message: message("site.answered", { host, answer: answer() }), unavailable: true };
  if (status >= 500 || status === 408)
    return { kind: "unclear", message: message("site.answered", { host, answer: answer() }) };
  if (status >= 300) return { kind: "refused", status, message: answer() };
  return isMarked(response.error) ? { kind: "refused", status, message: words() } : undefined;
}

/** Reads `Retry-After` as milliseconds. A date counts from the site's own clock, which need not agree with ours. */
function retryAfterOf(headers: Record<string, string>, now: number): number | undefined {
  const value = headers["retry-after"]?.trim() ?? "";
  if (/^\d+(\.\d+)?$/.test(value)) return Math.ceil(Number(value) * SECOND);
  const wait = Date.parse(value) - (Date.parse(headers.date ?? "") || now);
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
