import { isObject, own, type Json } from './value.js';

/** RFC 7386: maps merge by key, null removes a key, and anything else replaces. */
export function mergePatch(target: Json | undefined, patch: Json): Json {
  if (!isObject(patch)) return patch;
  const base = isObject(target) ? target : {};
  const merged = Object.entries(patch).map(
    ([key, value]) => [key, mergePatch(own(base, key), value)] as const,
  );
  const entries = new Map([...Object.entries(base), ...merged]);
  return Object.fromEntries([...entries].filter(([key]) => own(patch, key) !== null));
}
