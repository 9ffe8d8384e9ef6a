import type { PageToken, SitePage } from "../../browser/fetch/index.ts";
import { boundUrl, hostsOf } from "../binding.ts";
import { TOKEN_PLACES } from "../format/api.ts";
import type { Skill } from "../format/skill.ts";

export function pageUrlOf(skill: Skill, site: string): string {
  return boundUrl(skill, skill.api.page, skill.api.baseUrl ?? site).href;
}

export function sitePageOf(skill: Skill, profile: string, site: string, target: URL, hasSecrets: boolean): SitePage {
  const url = pageUrlOf(skill, site);
  // A secret is for its own host alone, whatever else the binding matches.
  if (hasSecrets) return { profile, url, reach: [target.origin] };
  // A policy's own * spans several labels, so only hosts that the binding names in full can be redirected to.
  const hosts = hostsOf(skill).filter((host) => /^[\w.-]+$/.test(host));
  return { profile, url, reach: ["'self'", target.origin, ...hosts.map((host) => `${host}:*`)] };
}

export function pageTokensOf(skill: Skill, pageUrl: string): PageToken[] {
  return Object.entries(skill.api.auth).flatMap(([header, auth]) =>
    TOKEN_PLACES.flatMap((place) => {
      const name = auth[place];
      if (name === undefined) return [];
      return {
        header: auth.in === "query" || auth.in === "body" ? header : header.toLowerCase(),
        in: auth.in,
        place,
        name: place === "url" ? boundUrl(skill, name, pageUrl).href : name,
        steps: auth.path?.replace(/^\$(?=[.[]|$)/, "").match(/(?<=\[['"])[^'"]+|[^.[\]'"]+/g) ?? [],
        prefix: auth.prefix ?? "",
      };
    }),
  );
}
