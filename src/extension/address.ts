/** What a person typed as the gateway's address. With no scheme, one with a port is plain HTTP and a bare name is HTTPS. */
export function gatewayAddress(typed: string): string {
  const text = typed.trim().replace(/^ws(s?):\/\//, "http$1://");
  const scheme = /^[^/]*:\d+(\/|$)/.test(text) ? "http" : "https";
  const address = text.includes("://") ? text : `${scheme}://${text}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error("That is not an address. Try localhost:19001.");
  return `${url.origin}${url.pathname}`.replace(/\/+$/, "");
}
