import { listAt, valueAt, type Path } from '../json/path.js';
import type { Json } from '../json/value.js';
import { kindOf } from './resources.js';

interface FrozenPart {
  readonly group: string;
  readonly kind: string;
  readonly path: Path;
  readonly applies: (object: Json, isUpdate: boolean) => boolean;
}

const onUpdate = (_object: Json, isUpdate: boolean) => isUpdate;

const whenControlled = (object: Json) =>
  listAt(object, ['metadata', 'ownerReferences']).some((owner) => valueAt(owner, ['controller']) === true);

/** The parts of built-in kinds where a mutation does harm instead of its job. */
const FROZEN: readonly FrozenPart[] = [
  // The API server refuses these changes, so an object older than the policy could never be updated again.
  { group: '', kind: 'Pod', path: ['spec'], applies: onUpdate },
  { group: 'batch', kind: 'Job', path: ['spec', 'template'], applies: onUpdate },
  { group: 'apps', kind: 'StatefulSet', path: ['spec', 'volumeClaimTemplates'], applies: onUpdate },
  // A Deployment no longer knows a ReplicaSet whose template differs from its own, and makes others without end.
  { group: 'apps', kind: 'ReplicaSet', path: ['spec', 'template'], applies: whenControlled },
];

export function frozenPaths(object: Json, isUpdate: boolean): Path[] {
  const { group, kind } = kindOf(object);
  return FROZEN.filter(
    (part) => part.kind === kind && part.group === group && part.applies(object, isUpdate),
  ).map(({ path }) => path);
}
