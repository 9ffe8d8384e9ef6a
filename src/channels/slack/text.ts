export function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Undoes what Slack does to a message: it escapes three characters, and wraps links and mentions in `<…>`. */
export function asTyped(text: string): string {
  return text
    .replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (_whole, target: string, label?: string) => unwrapped(target, label))
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");
}

function unwrapped(target: string, label?: string): string {
  if (target.startsWith("!")) return label ?? `@${target.slice(1)}`;
  if (/^[@#]/.test(target)) return label ? target[0] + label : target;
  if (!label || target === label) return target;
  // Slack made the link by itself.
  if ([`http://${label}`, `mailto:${label}`, `tel:${label}`].includes(target)) return label;
  // Slack shortened a pasted address.
  if (target.includes(label.split("…")[0] ?? label) && /[./]/.test(label)) return target;
  return `${label} (${target})`;
}
