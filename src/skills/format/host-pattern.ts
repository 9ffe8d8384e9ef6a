/** A host as an address spells it: lower case, punycode, with no port or final dot. */
export function hostnameOf(host: string): string | undefined {
  return URL.parse(host.includes("://") ? host : `http://${host}`)?.hostname.replace(/\.$/, "");
}

/** A host pattern in its normal spelling. Undefined for one that names no host, such as a bare `*`. */
export function normalPattern(pattern: string): string | undefined {
  // Addresses cannot hold a star, so a label stands in for it while the rest is normalised.
  const host = hostnameOf(pattern.trim().replace(/:\*$/, "").replaceAll("*", "any--label"));
  const labels = (host ?? "*").replaceAll("any--label", "*").split(".");
  const wellFormed = labels.every((label) => label === "*" || !label.includes("*"));
  return wellFormed && labels.some((label) => label !== "*") ? labels.join(".") : undefined;
}

export function patternMatches(pattern: string, hostname: string): boolean {
  const wanted = pattern.split(".");
  const labels = hostname.split(".");
  return wanted.length === labels.length && wanted.every((label, at) => label === "*" || label === labels[at]);
}
