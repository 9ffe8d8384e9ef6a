const BYTE_ORDER_MARKS = Object.entries({ efbbbf: "utf-8", fffe: "utf-16le", feff: "utf-16be" });

export function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

export function markedEncoding(bytes: Uint8Array): string | undefined {
  const start = Buffer.from(bytes.subarray(0, 3)).toString("hex");
  return BYTE_ORDER_MARKS.find(([mark]) => start.startsWith(mark))?.[1];
}

/** The label after `charset=` in a content type, whether or not it names an encoding. */
export function charsetLabel(contentType = ""): string | undefined {
  return /charset="?([\w-]+)/i.exec(contentType)?.[1];
}

/** The encoding that a reply's headers state, if there is such an encoding. */
export function charsetOf(headers: Record<string, string>): string | undefined {
  const label = charsetLabel(headers["content-type"]);
  return label && isEncoding(label) ? label : undefined;
}

/** Text in the encoding of its byte-order mark, or the stated one, or UTF-8. What does not decode becomes U+FFFD. */
export function decode(bytes: Uint8Array, stated = "utf-8"): { text: string; decoded: boolean } {
  const text = new TextDecoder(markedEncoding(bytes) ?? stated).decode(bytes);
  return { text, decoded: !text.includes("\uFFFD") };
}
