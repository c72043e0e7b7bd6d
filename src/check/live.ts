import { Admission, type Surroundings } from './admission.js';
import { Cluster, inTurns } from './cluster.js';
import type { Change } from './judge.js';

interface Offline {
  readonly offline: Admission;
  readonly surroundings: Surroundings;
  readonly changes: readonly Change[];
}

/** Adds what a cluster knows. Only objects that a policy could concern are read, and the input wins over the cluster. */
export async function withCluster(
  kubeconfig: string,
  { offline: { set }, surroundings, changes }: Offline,
): Promise<{ admission: Admission; changes: Change[] }> {
  const cluster = await Cluster.connect(kubeconfig);
  const objects = changes.map(({ manifest }) => manifest.value);
  const known = [...(await cluster.definitions(objects)), ...surroundings.objects];
  const defined = new Admission(set, { ...surroundings, objects: known });

  const inNamespaces = objects.filter((object) =>
    defined.policiesFor(object).some(({ needsNamespace }) => needsNamespace),
  );
  const names = inNamespaces
    .map((object) => defined.addressOf(object).namespace)
    .filter((name) => name !== '');
  const admission = new Admission(set, {
    ...surroundings,
    objects: known,
    stored: await cluster.namespaces(names),
    params: await cluster.params(
      set,
      objects.flatMap((object) => defined.policiesFor(object)),
    ),
  });
  const withLive = async (change: Change): Promise<Change> => {
    const { value } = change.manifest;
    if (!admission.isJudged(value)) return change;
    return { ...change, live: await cluster.find(value, admission.addressOf(value).namespace) };
  };
  return { admission, changes: await inTurns(changes, withLive) };
}
