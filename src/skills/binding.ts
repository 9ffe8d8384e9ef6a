import { InputError } from "../errors.ts";
import { hostnameOf, patternMatches } from "./format/host-pattern.ts";
import type { Skill } from "./format/skill.ts";

/** Whether a skill may call a host, which may also be given as an origin or a whole address. */
export function bindingMatches({ binding }: Skill, host: string): boolean {
  const hostname = hostnameOf(host);
  return hostname !== undefined && binding.hostPatterns.some((pattern) => patternMatches(pattern, hostname));
}

/** The hosts that a skill names outright, without those that only a `*` matches. */
export function hostsOf(skill: Skill): string[] {
  const { baseUrl, page } = skill.api;
  const addressed = [baseUrl, page].flatMap((address) => URL.parse(address ?? "")?.hostname ?? []);
  const named = skill.binding.hostPatterns.filter((pattern) => !pattern.includes("*"));
  return [...new Set([...named, ...addressed.filter((host) => bindingMatches(skill, host))])];
}

/** The origin that a skill calls: its own, or else that of the current tab. */
export function siteOf(skill: Skill, currentUrl?: string): string {
  const { baseUrl } = skill.api;
  if (baseUrl) return boundUrl(skill, baseUrl).origin;
  const current = URL.parse(currentUrl ?? "");
  if (current && isBound(skill, current)) return current.origin;
  throw new InputError(
    `${skill.id} has no api.baseUrl, so it runs on the current tab, which must be on ${bindingText(skill)}. ` +
      "Open that site first, or import the skill with --base-url.",
  );
}

/** Resolves an address that a skill is about to use, and refuses one outside its binding. */
export function boundUrl(skill: Skill, address: string, base?: string): URL {
  const url = URL.parse(address, base);
  if (url && isBound(skill, url)) return url;
  throw new InputError(
    `${skill.id} may not call ${url?.host || address}: it is bound to ${bindingText(skill)}. ` +
      "Change binding.hostPatterns if that host is right.",
  );
}

function isBound(skill: Skill, url: URL): boolean {
  return /^https?:$/.test(url.protocol) && bindingMatches(skill, url.host);
}

function bindingText({ binding }: Skill): string {
  return binding.hostPatterns.join(" or ") || "no host";
}
