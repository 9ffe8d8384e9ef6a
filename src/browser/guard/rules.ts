import ipaddr from "ipaddr.js";

export interface Rules {
  /** Each a host or `host:port`, in which `*` stands for one label. */
  allowHosts: readonly string[];
  ownPorts: readonly number[];
  /** This machine's IP addresses, besides loopback. */
  ownAddresses: readonly string[];
  publicUrl?: string;
}

export type Verdict =
  | { kind: "allowed" }
  | { kind: "refused"; message: string }
  /** The verdict depends on the IP addresses that this host name resolves to. */
  | { kind: "resolve"; host: string };

const ALLOWED: Verdict = { kind: "allowed" };
const refused = (message: string): Verdict => ({ kind: "refused", message });

/** May chat open this address? `resolved` is what DNS said of its host, once that has been asked for. */
export function judge(address: string, rules: Rules, resolved?: readonly string[]): Verdict {
  const url = URL.parse(address);
  if (!url) return refused(`"${address.slice(0, 100)}" is not a web address. Give one that starts with https://.`);
  if (url.protocol !== "http:" && url.protocol !== "https:") {
    return refused(`Only http and https addresses can be opened, not ${url.protocol}`);
  }
  const own = refused(`${url.host} is Pincer's own gateway, which the browser may not open.`);
  if (rules.publicUrl && isUnder(url, new URL(rules.publicUrl))) return own;

  const host = hostOf(url);
  const port = portOf(url);
  const isAllowed = (name: string): boolean => rules.allowHosts.some((entry) => matches(entry, name, port));
  const onOwnPort = rules.ownPorts.includes(port);
  if (isAllowed(host) && !onOwnPort) return ALLOWED;

  const addresses = addressesInName(host) ?? resolved;
  if (!addresses) return { kind: "resolve", host };
  if (addresses.length === 0) {
    return refused(
      `${host} could not be found. Check its spelling; if only the browser knows it, add it to PINCER_ALLOW_HOSTS.`,
    );
  }
  if (onOwnPort && addresses.some((ip) => isThisMachine(ip, rules))) return own;
  if (isAllowed(host) || addresses.every((ip) => isPublic(ip) || isAllowed(ip))) return ALLOWED;
  return refused(
    `${host} is a private address, which is not allowed from chat. To allow it, add it to PINCER_ALLOW_HOSTS.`,
  );
}

const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$|\.$/g, "");
const portOf = (url: URL): number => Number(url.port) || (url.protocol === "https:" ? 443 : 80);

function isUnder(url: URL, base: URL): boolean {
  // Two default ports are the same door: the plain one redirects to the other.
  const samePlace = hostOf(url) === hostOf(base) && url.port === base.port;
  return samePlace && url.pathname.startsWith(base.pathname.replace(/\/$/, ""));
}

/** Chrome asks no DNS server about these. */
function addressesInName(host: string): string[] | undefined {
  if (ipaddr.isValid(host)) return [host];
  return /(^|\.)localhost$/.test(host) ? ["127.0.0.1"] : undefined;
}

function matches(entry: string, host: string, port: number): boolean {
  const bare = entry.replace(/^\w+:\/\/|\/.*$/g, "");
  const authority = ipaddr.IPv6.isValid(bare) ? `[${bare}]` : bare;
  const wantedPort = /:(\d+)$/.exec(authority)?.[1];
  const url = URL.parse(`http://${authority}`);
  if (!url || (wantedPort && Number(wantedPort) !== port)) return false;
  const wanted = decodeURIComponent(hostOf(url)).split(".");
  const labels = host.split(".");
  return wanted.length === labels.length && wanted.every((label, i) => label === "*" || label === labels[i]);
}

function isPublic(ip: string): boolean {
  const address = ipaddr.process(ip);
  if (address instanceof ipaddr.IPv4) return address.range() === "unicast";
  // On a network with only IPv6, an IPv4 host is reached through its address inside this prefix.
  if (address.match(ipaddr.parseCIDR("64:ff9b::/96"))) return isPublic(address.toByteArray().slice(12).join("."));
  return address.range() === "unicast" && address.match(ipaddr.parseCIDR("2000::/3"));
}

function isThisMachine(ip: string, { ownAddresses }: Rules): boolean {
  const address = ipaddr.process(ip);
  return ["loopback", "unspecified"].includes(address.range()) || ownAddresses.includes(address.toString());
}
