/** `Array.prototype.flatMap`, which V8 runs some ten times as slowly as this. For what every review runs. */
export function flatMap<Item, Result>(
  items: readonly Item[],
  map: (item: Item) => readonly Result[],
): Result[] {
  const results: Result[] = [];
  for (const item of items) for (const result of map(item)) results.push(result);
  return results;
}
