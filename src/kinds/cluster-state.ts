/** ClusterState: what the controller knows of one cluster. The controller writes it, and admission reads it. */
import { createHash } from 'node:crypto';

export const CLUSTER_STATES = {
  apiVersion: 'plimsoll.dev/v1',
  kind: 'ClusterState',
  plural: 'clusterstates',
  isNamespaced: true,
};

const MAX_NAME = 253;
const HASH_LENGTH = 16;

/** `foundationdbcluster.orders`. No kind has a dot, so two kinds never share a name. */
export function stateNameOf(kind: string, cluster: string): string {
  const name = `${kind.toLowerCase()}.${cluster}`;
  if (name.length < MAX_NAME) return name;
  const hash = createHash('sha256').update(name).digest('hex').slice(0, HASH_LENGTH);
  return name.slice(0, MAX_NAME - HASH_LENGTH) + hash;
}
