/** Matches each object with its old side by identity, wherever either is written. */
import { resolve } from 'node:path';
import { jsonEquals, type JsonObject } from '../json/value.js';
import type { Manifest } from '../manifests/read.js';

/** Undefined for an object with no name, which is always new. */
export type Identify = (object: JsonObject) => string | undefined;

export interface Pairing {
  readonly pairs: ReadonlyMap<Manifest, Manifest>;
  readonly added: readonly Manifest[];
  readonly removed: readonly Manifest[];
}

export function pair(current: readonly Manifest[], old: readonly Manifest[], identify: Identify): Pairing {
  const groups = new Map<string, { current: Manifest[]; old: Manifest[] }>();
  const join = (side: 'current' | 'old', manifest: Manifest) => {
    const identity = identify(manifest.value);
    if (identity === undefined) return;
    const group = groups.get(identity) ?? { current: [], old: [] };
    groups.set(identity, group);
    group[side].push(manifest);
  };
  for (const manifest of current) join('current', manifest);
  for (const manifest of old) join('old', manifest);

  const pairs = new Map([...groups.values()].flatMap((group) => closestPairs(group.current, group.old)));
  const taken = new Set(pairs.values());
  return {
    pairs,
    added: current.filter((manifest) => !pairs.has(manifest)),
    removed: old.filter((manifest) => !taken.has(manifest) && identify(manifest.value) !== undefined),
  };
}

/**
 * A repository often has one name in several environments. Those in the same file pair first; of
 * the rest, those whose paths are most alike.
 */
function closestPairs(current: readonly Manifest[], old: readonly Manifest[]): [Manifest, Manifest][] {
  const byFile = new Map<string, Manifest[]>();
  for (const manifest of old) {
    const inFile = byFile.get(resolve(manifest.file)) ?? [];
    byFile.set(resolve(manifest.file), inFile);
    inFile.push(manifest);
  }
  const pairs: [Manifest, Manifest][] = [];
  const moved = current.filter((manifest) => {
    const before = byFile.get(resolve(manifest.file))?.shift();
    if (before) pairs.push([manifest, before]);
    return !before;
  });

  const left = [...byFile.values()].flat();
  const taken = new Set<Manifest>();
  const candidates = moved.flatMap((now) =>
    left.map((before) => ({ now, before, score: likeness(now, before) })),
  );
  for (const { now, before } of candidates.sort((a, b) => b.score - a.score)) {
    if (taken.has(now) || taken.has(before)) continue;
    taken.add(now).add(before);
    pairs.push([now, before]);
  }
  return pairs;
}

/** Equal content counts for less than one shared name: a promotion makes one environment equal to another's past. */
function likeness(a: Manifest, b: Manifest): number {
  const names = new Set(a.file.split(/[\\/]/));
  return (
    b.file.split(/[\\/]/).filter((name) => names.has(name)).length + Number(jsonEquals(a.value, b.value)) / 2
  );
}
