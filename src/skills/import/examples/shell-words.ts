import { parse } from "shell-quote";

const QUOTED = /\$'((?:\\.|[^'\\])*)'|'[^']*'|"(?:\\.|[^"\\])*"|\\[ \t]*\n|\\.|(?<=^|\s)#[^\n]*|&(?=\w)/gs;
/** Chrome has written both ^"…^" and "…^\^"…". */
const CARET_QUOTE = /\s\^"|\^\\\^"/;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** Splits commands for bash or cmd into words. Nothing is run: `$NAME` becomes `{{NAME}}`. */
export function shellWords(commands: string): string[] {
  const text = commands.replace(/\r\n?/g, "\n");
  const forCmd = CARET_QUOTE.test(text) || /\s\^[ \t]*\n/.test(text);
  const plain = (forCmd ? bashOfCmd(text) : text).replace(QUOTED, plainQuoting);
  return parse(plain, (name) => (name ? `{{${name}}}` : undefined)).flatMap((word) =>
    typeof word === "string" ? word : "pattern" in word ? word.pattern : [],
  );
}

/** Rewrites a command for cmd as one for bash. Once its carets are gone, cmd quotes as bash does. */
function bashOfCmd(text: string): string {
  const joined = text.replaceAll("^\n\n", "\0").replace(/\^[ \t]*\n/g, " ");
  const unescaped = CARET_QUOTE.test(joined) ? joined.replace(/\^(.)/gs, "$1") : joined;
  return unescaped.replaceAll("\0", "\n").replaceAll("$", "\\$");
}

/** Rewrites what the parser does not know: $'…', continued lines, comments, and the & of an unquoted address. */
function plainQuoting(piece: string, escaped?: string): string {
  if (escaped === undefined) return piece === "&" ? "\\&" : /^(#|\\[ \t]*\n)/.test(piece) ? " " : piece;
  const text = escaped.replace(/\\(u[\da-f]{4}|x[\da-f]{2}|.)/gis, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
  );
  return `'${text.replaceAll("'", `'"'"'`)}'`;
}
