import { RE2JS } from "re2js";
import { InputError, messageOf } from "../errors.ts";
import { cached } from "./cache.ts";
import { checkLength, excerpt } from "./limits.ts";

const MAX_PATTERN = 1000;
/** A match takes at most one step for each instruction of the pattern and character of the text. */
const MAX_STEPS = 50_000_000;

// RE2's \s is ASCII only, but people mean the no-break space too, as JavaScript does.
const SPACES = String.raw`\s\v\p{Z}\x{FEFF}`;

function withUnicodeSpaces(pattern: string): string {
  return pattern.replace(/\[(?:\\.|[^\]\\])*\]|\\./gs, (part) => {
    if (part === "\\s") return `[${SPACES}]`;
    if (part === "\\S") return `[^${SPACES}]`;
    return part.replace(/\\./gs, (escaped) => (escaped === "\\s" ? SPACES : escaped));
  });
}

/** RE2 never backtracks, so no pattern can stall the gateway. */
const compile = cached((pattern): RE2JS => {
  checkLength(pattern, MAX_PATTERN);
  try {
    return RE2JS.compile(withUnicodeSpaces(RE2JS.translateRegExp(pattern)));
  } catch (error) {
    const unsupported = /\(\?<?[=!]|\\[1-9k]/.test(pattern);
    throw new InputError(unsupported ? "look-arounds and back-references are not supported" : messageOf(error));
  }
});

function checkSteps(program: RE2JS, text: string): void {
  if (program.programSize() * text.length > MAX_STEPS) {
    throw new InputError(`a text of ${text.length} characters is too long for this pattern`);
  }
}

export function checkPattern(pattern: string, where: string): void {
  try {
    compile(pattern);
  } catch (error) {
    throw new InputError(`${where}: /${excerpt(pattern)}/ is not a usable pattern: ${messageOf(error)}`);
  }
}

/** Whether the pattern is found anywhere in the text. */
export function matchesPattern(pattern: string, text: string): boolean {
  const program = compile(pattern);
  checkSteps(program, text);
  return program.test(text);
}

/** As much of `RegExp` as JSONata uses. */
export class LinearRegExp {
  lastIndex = 0;
  readonly #program: RE2JS;

  constructor({ source, flags }: RegExp) {
    const modes = flags.replace(/[^im]/g, "");
    this.#program = compile(modes ? `(?${modes})${source}` : source);
  }

  exec(text: string): ((string | undefined)[] & { index: number }) | null {
    checkSteps(this.#program, text);
    const matcher = this.#program.matcher(text);
    if (this.lastIndex > text.length || !matcher.find(this.lastIndex)) return null;
    this.lastIndex = matcher.end();
    const groups = Array.from({ length: matcher.groupCount() + 1 }, (_, group) => matcher.group(group) ?? undefined);
    return Object.assign(groups, { index: matcher.start() });
  }
}
