import { InputError } from "../errors.ts";
import { message } from "../messages/index.ts";
import type { Form } from "./message.ts";

/** `tag=day pack amount=5` as names and values. A value runs to the next name, unless it is in quotes. */
export function parseAssignments(text: string): Record<string, string> {
  const starts = /(?:^|\s)([^\s="“”]+)\s?=(?:\s?["“]([^"“”]*)["”](?=\s|$))?/gu;
  const found = [...text.trim().matchAll(starts)];
  if (text.trim() && found[0]?.index !== 0) throw new InputError(message("notice.nameValue"));
  return Object.fromEntries(
    found.map(({ 0: whole, 1: name, 2: quoted, index, input }, position) => {
      const rest = input.slice(index + whole.length, found[position + 1]?.index).trim();
      if (quoted !== undefined && rest) throw new InputError(message("notice.quoteWhole", { name }));
      return [name, quoted ?? rest];
    }),
  );
}

const NUMBER = /^[-+]?\d[\d.,]*$/;

/** The new values that a message gives after Edit; nothing if it says anything else. */
export function editedValues(text: string, fields: Form["fields"]): Record<string, string> | undefined {
  const [only] = fields;
  // Only a bare number counts as the one field's new value: a bare word may as well be "thanks".
  if (only && fields.length === 1 && NUMBER.test(only.value) && NUMBER.test(text)) return { [only.name]: text };
  const names = fields.map(({ name }) => name);
  // A field's name may itself hold `=`, so whole lines are tried first.
  const lines = text.split("\n").filter((line) => line.trim());
  const byLine = lines.flatMap((line) => {
    const name = names.find((known) => line.startsWith(known) && /^\s*[=:]/.test(line.slice(known.length)));
    const value = line.slice(name?.length).replace(/^\s*[=:]/, "");
    const holdsAnother = names.some((other) => value.includes(` ${other}=`));
    return name && !holdsAnother ? [[name, value.trim().replace(/^["“](.*)["”]$/, "$1")]] : [];
  });
  if (byLine.length > 0 && byLine.length === lines.length) return Object.fromEntries(byLine);
  // A name that the card lacks is most likely misspelt, and is refused. A web address with a query is no name.
  const startsWithName = /^[\p{L}\w.-]+\s?=/u.test(text) || names.some((name) => text.startsWith(`${name}=`));
  return startsWithName ? parseAssignments(text) : undefined;
}
