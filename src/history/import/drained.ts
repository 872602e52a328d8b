/** Going through a long list without holding it in two forms at once. */

/** Empties the list as it goes. */
export function* drained<Item>(items: Item[]): Iterable<Item> {
  items.reverse();
  while (items.length > 0) yield items.pop() as Item;
}
