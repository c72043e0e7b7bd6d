import { toPointer, type Path } from './path.js';
import { isArray, isObject, jsonEquals, own, type Json, type JsonObject } from './value.js';

export type Change =
  | { readonly op: 'add' | 'replace'; readonly path: Path; readonly value: Json }
  | { readonly op: 'remove'; readonly path: Path };

/** The changes that turn `before` into `after`, in the order to apply them. Shared subtrees are not read. */
export function diff(before: Json, after: Json, path: Path = []): Change[] {
  if (before === after) return [];
  if (isObject(before) && isObject(after)) return diffMaps(before, after, path);
  if (isArray(before) && isArray(after)) return diffLists(before, after, path);
  return [{ op: 'replace', path, value: after }];
}

/** Changes as an RFC 6902 document. */
export const toJsonPatch = (changes: readonly Change[]): Json =>
  changes.map((change) => ({ ...change, path: toPointer(change.path) }));

function diffMaps(before: JsonObject, after: JsonObject, path: Path): Change[] {
  const changes: Change[] = [];
  for (const key of Object.keys(before)) {
    if (!Object.hasOwn(after, key)) changes.push({ op: 'remove', path: [...path, key] });
  }
  for (const [key, value] of Object.entries(after)) {
    const previous = own(before, key);
    if (previous === undefined) changes.push({ op: 'add', path: [...path, key], value });
    else if (previous !== value)
      for (const change of diff(previous, value, [...path, key])) changes.push(change);
  }
  return changes;
}

/** Sets the common tail aside first, so that an insertion does not rewrite the items after it. */
function diffLists(before: readonly Json[], after: readonly Json[], path: Path): Change[] {
  let [end, afterEnd] = [before.length, after.length];
  while (end !== afterEnd && end > 0 && afterEnd > 0 && jsonEquals(before[end - 1], after[afterEnd - 1])) {
    end--;
    afterEnd--;
  }
  const changes = after.slice(0, afterEnd).flatMap((value, index): Change[] => {
    if (index >= end) return [{ op: 'add', path: [...path, index], value }];
    return diff(before[index] ?? null, value, [...path, index]);
  });
  for (let index = end - 1; index >= afterEnd; index--)
    changes.push({ op: 'remove', path: [...path, index] });
  return changes;
}
