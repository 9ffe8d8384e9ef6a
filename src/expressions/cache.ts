const MOST_KEPT = 500;

/** Remembers what `compile` made of recent sources, since the same few run for every row. */
export function cached<T>(compile: (source: string) => T): (source: string) => T {
  const kept = new Map<string, T>();
  return (source) => {
    const known = kept.get(source);
    if (known !== undefined) return known;
    const compiled = compile(source);
    if (kept.size >= MOST_KEPT) kept.clear();
    kept.set(source, compiled);
    return compiled;
  };
}
