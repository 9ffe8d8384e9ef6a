import { InputError } from "../errors.ts";

/** `tag=day pack amount=5` as names and values. A value runs to the next name, unless it is in quotes. */
export function parseAssignments(text: string): Record<string, string> {
  const starts = /(?:^|\s)([^\s="“”]+)\s?=(?:\s?["“]([^"“”]*)["”](?=\s|$))?/gu;
  const found = [...text.trim().matchAll(starts)];
  if (text.trim() && found[0]?.index !== 0) throw new InputError("Write each value as name=value.");
  return Object.fromEntries(
    found.map(({ 0: whole, 1: name, 2: quoted, index, input }, position) => {
      const rest = input.slice(index + whole.length, found[position + 1]?.index).trim();
      if (quoted !== undefined && rest) throw new InputError(`Put the whole value of ${name} in quotes.`);
      return [name, quoted ?? rest];
    }),
  );
}

/** The new values that a message gives after Edit; nothing if it is meant for the model. */
export function editedValues(text: string, names: readonly string[]): Record<string, string> | undefined {
  const [only] = names;
  if (only && names.length === 1 && /^[^\s=]+$/.test(text)) return { [only]: text };
  // A field's name may itself hold `=`, so whole lines are tried first.
  const lines = text.split("\n").filter((line) => line.trim());
  const byLine = lines.flatMap((line) => {
    const name = names.find((known) => line.startsWith(known) && /^\s*[=:]/.test(line.slice(known.length)));
    const value = line.slice(name?.length).replace(/^\s*[=:]/, "");
    const holdsAnother = names.some((other) => value.includes(` ${other}=`));
    return name && !holdsAnother ? [[name, value.trim().replace(/^["“](.*)["”]$/, "$1")]] : [];
  });
  if (byLine.length > 0 && byLine.length === lines.length) return Object.fromEntries(byLine);
  return /^\S+\s?=/.test(text) ? parseAssignments(text) : undefined;
}
