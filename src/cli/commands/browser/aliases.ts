import { existsSync } from "node:fs";

/*
 * Accepts the command names and argument orders of other browser tools, by turning them into Pincer's. The commands
 * themselves derive from the actions.
 */

const SYNONYMS: Record<string, string> = {
  open: "navigate",
  goto: "navigate",
  "go-back": "back",
  "go-forward": "forward",
  "get url": "url",
  observe: "snapshot",
  "snapshot -i": "snapshot",
  "snapshot --interactive": "snapshot",
  eval: "evaluate",
  key: "press",
  dblclick: "click --double-click",
  scrollintoview: "scroll",
  responsebody: "response-body",
  "network requests": "requests",
  "tab-list": "tabs",
  "tab list": "tabs",
  "tabs list": "tabs",
  "tab-new": "tab-create",
  "tab new": "tab-create",
  "tab-select": "tab-switch",
  "tab select": "tab-switch",
  "tab close": "tab-close",
  "dialog-accept": "dialog accept",
  "dialog-dismiss": "dialog dismiss",
  "dialog --accept": "dialog accept",
  "dialog --dismiss": "dialog dismiss",
  "cookies get": "cookies",
  "profiles list": "profiles",
  "set viewport": "resize",
  "storage local": "storage get",
  "storage session": "storage get --session",
  ...Object.fromEntries(
    ["get", "set", "clear"].flatMap((verb) => [
      [`storage local ${verb}`, `storage ${verb}`],
      [`storage session ${verb}`, `storage ${verb} --session`],
    ]),
  ),
};

/** Other names of our options. */
export const OPTION_SYNONYMS: Record<string, string[]> = {
  ref: ["selector", "target"],
  selector: ["ref", "target"],
  fullPage: ["full"],
  doubleClick: ["double"],
  script: ["fn"],
  format: ["type"],
  time: ["timeout"],
};

/** Puts our command in the place of a synonym at the start of the words. */
export function expandAlias(words: readonly string[]): string[] {
  for (const length of [3, 2, 1]) {
    const start = words.slice(0, length).join(" ");
    const ours = Object.hasOwn(SYNONYMS, start) ? SYNONYMS[start] : undefined;
    if (ours) return [...ours.split(" "), ...words.slice(length)];
  }
  return [...words];
}

/** A command's arguments, and those of them that have been given a name. */
export interface Given {
  words: string[];
  named: Record<string, unknown>;
}

const isRef = (word = ""): boolean => /^@?e\d+$/.test(word);
const isNumber = (word = ""): boolean => /^\d+$/.test(word);
const MOST_SECONDS = 120;
const DIRECTION = /^(up|down|left|right|top|bottom)$/;

const naming = (key: string, { words: [first, ...words], named }: Given): Given => ({
  words,
  named: { [key]: first, ...named },
});

function typing(given: Given): Given {
  const [only, ...others] = given.words;
  const isText = only !== undefined && others.length === 0 && Object.keys(given.named).length === 0;
  // A ref or a selector with its text forgotten must not be typed into whatever has the focus.
  return isText && !isRef(only) && !isNumber(only) && !/^[#.[]/.test(only)
    ? { ...given, words: [":focus", only] }
    : given;
}

function screenshot(given: Given): Given {
  const { words, named } = given.words.length > 1 || isRef(given.words[0]) ? naming("ref", given) : given;
  const format = words[0]
    ?.toLowerCase()
    .match(/\.(jpe?g|webp)$/)?.[1]
    ?.replace("jpg", "jpeg");
  return { words, named: { format, ...named } };
}

function scroll(given: Given): Given {
  const [first] = given.words;
  if (first === undefined || DIRECTION.test(first)) return given;
  return isNumber(first) ? { ...given, words: ["down", ...given.words] } : naming("ref", given);
}

function storage(given: Given, ownWords: number): Given {
  const [area, ...words] = given.words;
  const namesArea = (area === "local" || area === "session") && words.length >= ownWords;
  return namesArea ? { words, named: { session: area === "session", ...given.named } } : given;
}

/** A bare number is milliseconds, and so is a `--time` that is too long for seconds. */
function wait({ words, named }: Given): Given {
  if (isNumber(words[0])) return { words: words.slice(1), named: { time: Number(words[0]) / 1000, ...named } };
  const time = Number(named.time);
  return { words, named: time > MOST_SECONDS ? { ...named, time: time / 1000 } : named };
}

const SHAPES: Record<string, (given: Given) => Given> = {
  type: typing,
  screenshot,
  scroll,
  press_key: (given) => (given.words.length > 1 ? naming("ref", given) : given),
  upload: (given) => {
    const [first = "", ...files] = given.words;
    const namesElement = files.length > 0 && !given.named.ref && !first.includes("/") && !existsSync(first);
    return namesElement ? naming("ref", given) : given;
  },
  wait_for: wait,
  resize: ({ words, named }) => ({ words: words.flatMap((word) => word.split("x")), named }),
  storage_get: (given) => storage(given, 0),
  storage_set: (given) => storage(given, 2),
  storage_clear: (given) => storage(given, 0),
};

/** Rearranges arguments that were given in another tool's order. */
export function normalizeArguments(action: string, given: Given): Given {
  return SHAPES[action]?.(given) ?? given;
}
