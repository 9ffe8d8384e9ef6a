import type { TokenSource } from "./exchange.ts";

export type PageValue = [source: TokenSource, value: string];

/** Runs in the page. Lists the texts that could be tokens, the likeliest places first. */
export function readPageValues(): PageValue[] {
  const LONGEST = 20_000;
  const MOST_GLOBALS = 20_000;
  const DEEPEST_GLOBAL = 4;
  const MOST_IN_SCRIPTS = 200;
  const values: PageValue[] = [];
  const add = (source: TokenSource, value: string | null): void => {
    if (value && value.length <= LONGEST) values.push([source, value]);
  };

  for (const meta of document.querySelectorAll<HTMLMetaElement>("meta[name]")) add({ meta: meta.name }, meta.content);
  // A sandboxed page has no storage or cookies, and throws.
  try {
    for (const store of ["localStorage", "sessionStorage"] as const) {
      for (const key of Object.keys(window[store])) add({ [store]: key }, window[store].getItem(key));
    }
    for (const [name = "", ...value] of document.cookie.split("; ").map((cookie) => cookie.split("="))) {
      add({ cookie: name }, value.join("="));
      add({ cookie: name }, decodeURIComponent(value.join("=")));
    }
  } catch {}
  for (const input of document.querySelectorAll<HTMLInputElement>("input[type=hidden][name]")) {
    add({ input: input.name }, input.value);
  }

  // A token that a script hands straight to a function is known by the text before it, and which such text it is.
  const inScripts: PageValue[] = [];
  const source = [...document.querySelectorAll("script:not([src])")].map((script) => script.textContent).join("\n");
  const QUOTED = /(?<![\w$.])([\w$.]{1,80}["']?\s{0,4}[:=(]\s{0,4})["']((?=[a-z_]*\d)[\w+/=.-]{8,400})["']/gi;
  for (const { 1: before = "", 2: value = "", index } of [...source.matchAll(QUOTED)].slice(0, MOST_IN_SCRIPTS)) {
    const earlier = source.slice(0, index).split(before).length - 1;
    inScripts.push([{ script: before, ...(earlier > 0 && { path: `$[${earlier}]` }) }, value]);
  }

  // Descriptors, so that none of the page's getters runs; breadth first, so that the shortest name wins.
  const queue: [holder: object, names: string[]][] = [[window, []]];
  let visited = 0;
  for (const [holder, names] of queue) {
    for (const [name, { value, enumerable }] of Object.entries(Object.getOwnPropertyDescriptors(holder))) {
      if (!enumerable || !/^[A-Za-z_$][\w$]*$/.test(name) || value === window) continue;
      if (++visited > MOST_GLOBALS) return [...values, ...inScripts];
      const path = [...names, name];
      if (typeof value === "string") add({ global: path.join(".") }, value);
      else if (value && typeof value === "object" && !Array.isArray(value) && path.length < DEEPEST_GLOBAL) {
        queue.push([value, path]);
      }
    }
  }
  return [...values, ...inScripts];
}
