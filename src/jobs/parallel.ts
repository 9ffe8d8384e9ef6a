/** Works through the items, some at a time. After a failure nothing more starts, and what has started ends first. */
export async function inParallel<Item>(
  items: Iterator<Item> | AsyncIterator<Item>,
  atOnce: number,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const errors: unknown[] = [];
  const lane = async (): Promise<void> => {
    while (errors.length === 0) {
      const next = await items.next();
      if (next.done || errors.length > 0) return;
      await work(next.value);
    }
  };
  await Promise.all(Array.from({ length: atOnce }, () => lane().catch((error: unknown) => errors.push(error))));
  if (errors.length > 0) throw errors[0];
}

export function chunksOf<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}
