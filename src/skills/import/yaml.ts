import { Lexer, LineCounter, parseDocument, visit } from "yaml";
import { InputError, messageOf } from "../../errors.ts";
import { checkSize, excerpt } from "../../expressions/index.ts";

/** Real files use one anchor hundreds of times. What the aliases add up to is checked afterwards. */
const MOST_ALIASES = 10_000;
/**
 * The parser keeps an object for each word, sign, space and line. These are counted first, so that a file with too
 * many is refused at once, and not only when the subprocess has run out of time.
 */
const MOST = { characters: 8_000_000, lines: 100_000, tokens: 600_000 };

/** Parses YAML within the limits above. An error names `formats` as what else the file could have been. */
export function parseYaml(text: string, name: string, formats: string): unknown {
  if (isTooLarge(text)) {
    const limit = "8 MB, 100,000 lines, and 600,000 words, signs and spaces";
    throw new InputError(`${name} passes the limit for YAML: ${limit}. Split it, or import it as JSON.`);
  }
  let value: unknown;
  try {
    value = contentOf(text);
  } catch (error) {
    throw new InputError(`${name} is not ${formats}. As YAML: ${messageOf(error)}.`);
  }
  try {
    checkSize(value);
    return JSON.parse(JSON.stringify(value));
  } catch {
    throw new InputError(`${name}: its YAML aliases hold themselves, or add up to more than 20 MB. Use $ref instead.`);
  }
}

function isTooLarge(text: string): boolean {
  if (text.length > MOST.characters || text.split("\n", MOST.lines + 1).length > MOST.lines) return true;
  return !new Lexer().lex(text).drop(MOST.tokens).next().done;
}

function contentOf(text: string): unknown {
  const lineCounter = new LineCounter();
  // The library's own check of keys compares each with every other, and a pretty error copies its whole line.
  const quick = { uniqueKeys: false, prettyErrors: false };
  const document = withoutStacks(() => parseDocument(text, { ...quick, merge: true, logLevel: "error", lineCounter }));
  const [fault] = document.errors;
  if (fault) {
    const { line, col } = lineCounter.linePos(fault.pos[0]);
    throw new InputError(`${excerpt(fault.message)} at line ${line}, column ${col}`);
  }
  visit(document, { Map: (_, { items }) => checkKeys(items.map(({ key }) => String(key))) });
  return document.toJS({ maxAliasCount: MOST_ALIASES });
}

/** Runs `work` with no stack traces: the parser makes an Error of every fault, and a file may be nothing but faults. */
function withoutStacks<T>(work: () => T): T {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return work();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Refuses a map with two equal keys: one would be lost, and with it perhaps an operation. */
function checkKeys(keys: string[]): void {
  const seen = new Set<string>();
  for (const key of keys) {
    if (seen.has(key)) throw new InputError(`the key ${key} is used twice`);
    seen.add(key);
  }
}
