import type { Role } from "./call.ts";

/** What a card asks. It is built from the call that will run, never from the model's account of it. */
export interface Question {
  title: string;
  level: "safe" | "moderate" | "dangerous";
  lines?: string[];
  fields?: { name: string; value: string }[];
  table?: string[][];
  footer?: string[];
}

export type Risk =
  | { kind: "none" }
  /** Changes nothing on a site, but is not a viewer's to do. */
  | { kind: "operator" }
  | { kind: "ask"; question: Question }
  /** A planned job. Only a single call of a skill that says so is `waived`. */
  | { kind: "write"; waived: boolean }
  /** A click or keystroke on a site. */
  | { kind: "interact"; site: string; question: Question }
  /** Opening an address that the model composed. */
  | { kind: "open"; site: string; question: Question };

/** What the conversation has done and been granted so far. All are origins but `named`, which holds hosts. */
export interface Standing {
  role: Role;
  read: readonly string[];
  /** The hosts that the caller has named in their own messages. */
  named: readonly string[];
  /** An operator agreed to open these. */
  opened: readonly string[];
  /** An operator agreed to clicks and keystrokes on these. */
  granted: readonly string[];
}

export function decide(risk: Risk, standing: Standing): "run" | "ask" | "refuse" {
  const operator = standing.role === "operator";
  switch (risk.kind) {
    case "none":
      return "run";
    case "operator":
      return operator ? "run" : "refuse";
    case "ask":
      return "ask";
    case "write":
      return operator && risk.waived ? "run" : "ask";
    case "interact":
      return operator && standing.granted.includes(risk.site) ? "run" : "ask";
    case "open": {
      const couldCarryData = standing.read.some((site) => site !== risk.site);
      const allowed = operator && [...standing.opened, ...standing.granted].includes(risk.site);
      return !couldCarryData || allowed || isNamed(risk.site, standing.named) ? "run" : "ask";
    }
  }
}

const withoutWww = (host: string): string => host.replace(/^www\./, "");

function isNamed(site: string, named: readonly string[]): boolean {
  const url = URL.parse(site);
  return url !== null && named.some((host) => withoutWww(host) === withoutWww(url.host));
}

/** The hosts that a person's message names, with or without a scheme. */
export function hostsNamedIn(text: string): string[] {
  const hosts = text.split(/[^\p{Script=Latin}\d.:/@[\]_~%?=&#+-]+/u).flatMap((word) => {
    const address = word.slice(0, 2000).replace(/[.:?]{1,3}$/, "");
    const url = URL.parse(/^https?:\/\//i.test(address) ? address : `https://${address}`);
    // An e-mail address names no site, and a bare number would parse as one.
    const isSite = url && !url.username && /\.|^localhost|^\[/.test(url.host) && !/^[\d.]{1,6}$/.test(address);
    return isSite ? [url.host] : [];
  });
  return [...new Set(hosts)];
}
