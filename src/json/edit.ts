/**
 * Edits that leave their input alone and share all that they do not touch, so that the cost of an
 * edit, and of the diff after it, follows the length of its path and not the size of the document.
 */
import { childOf, toPointer, valueAt, type Path } from './path.js';
import { isArray, isObject, setOwn, type Json } from './value.js';

export class EditError extends Error {}

/**
 * Sets the value at `path`, making maps of the parents that are absent or null. A series of edits
 * can share `copies`: the maps and lists that it has made, which it then changes in place.
 */
export function setAt(document: Json | undefined, path: Path, value: Json, copies?: Set<Json>): Json {
  const setFrom = (depth: number, parent: Json | undefined): Json => {
    const step = path[depth];
    if (step === undefined) return value;
    const current = childOf(parent, step);
    const next = setFrom(depth + 1, current);
    if (parent !== undefined && next === current) return parent;
    const container = parent ?? {};
    const hasPlace = typeof step === 'number' ? current !== undefined : isObject(container);
    if (!hasPlace) throw new EditError(`there is no place for ${toPointer(path.slice(0, depth + 1))}`);
    const copy = copies?.has(container) ? container : shallowCopy(container);
    copies?.add(copy);
    setOwn(copy as Record<string, Json>, String(step), next);
    return copy;
  };
  return setFrom(0, document);
}

const shallowCopy = (value: Json): Json =>
  isArray(value) ? [...value] : isObject(value) ? { ...value } : value;

/** As `setAt`, but a final index shifts the items from there on. */
export function insertAt(document: Json, path: Path, value: Json): Json {
  const index = path.at(-1);
  const list = valueAt(document, path.slice(0, -1));
  if (typeof index !== 'number' || !isArray(list) || index > list.length) return setAt(document, path, value);
  return setAt(document, path.slice(0, -1), list.toSpliced(index, 0, value));
}

/** Removes the value at `path`, if there is one. */
export function removeAt(document: Json, path: Path): Json {
  const step = path.at(-1);
  if (step === undefined || valueAt(document, path) === undefined) return document;
  const parent = valueAt(document, path.slice(0, -1));
  const rest = isArray(parent)
    ? parent.filter((_, index) => index !== step)
    : Object.fromEntries(Object.entries(isObject(parent) ? parent : {}).filter(([key]) => key !== step));
  return setAt(document, path.slice(0, -1), rest);
}
