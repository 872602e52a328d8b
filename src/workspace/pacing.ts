/** Long work in short slices, so that the editor stays responsive and Stop takes effect. */

const SLICE_MS = 8;

/** Gives the items in order, and lets other work run whenever handling them has filled a slice. */
export async function forEachYielding<Item>(
  items: Iterable<Item>,
  handle: (item: Item) => void,
  signal: AbortSignal | undefined,
): Promise<void> {
  signal?.throwIfAborted();
  let sliceEnd = performance.now() + SLICE_MS;
  for (const item of items) {
    handle(item);
    if (performance.now() < sliceEnd) continue;
    await new Promise(setImmediate);
    signal?.throwIfAborted();
    sliceEnd = performance.now() + SLICE_MS;
  }
}

export async function filterYielding<Item>(
  items: Iterable<Item>,
  keeps: (item: Item) => boolean,
  signal: AbortSignal | undefined,
): Promise<Item[]> {
  const kept: Item[] = [];
  await forEachYielding(items, (item) => keeps(item) && kept.push(item), signal);
  return kept;
}
