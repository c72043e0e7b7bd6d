import type { JsonObject } from '../json/value.js';
import { CLUSTER_STATES } from '../kinds/cluster-state.js';
import type { Clusters } from '../policy/language/clusters.js';
import type { Policy } from '../policy/model.js';
import type { Client, Kind } from './client.js';
import { keepOnly } from './keep.js';
import { WatchCache, type WatchOptions } from './watch-cache.js';

const keyOf = ({ apiVersion, kind }: Kind) => `${apiVersion} ${kind}`;

const keepStatus = keepOnly({ status: true });
const keepMetadata = keepOnly({ metadata: { labels: true, annotations: true } });

/** The ClusterStates, and the clusters that policies name. Nothing is watched until a policy reads one. */
export class WatchedClusters implements Clusters {
  private readonly caches = new Map<string, WatchCache>();

  constructor(
    private readonly client: Client,
    private readonly options: WatchOptions,
  ) {}

  /** Settles once all that the policies need is known. */
  async prepare(policies: readonly Policy[]): Promise<void> {
    for (const policy of policies) {
      if (policy.kind !== 'Policy' || !policy.needsState) continue;
      this.watch(CLUSTER_STATES, keepStatus);
      if (policy.family.cluster) this.watch(policy.family.cluster, keepMetadata);
    }
    await Promise.all(Array.from(this.caches.values(), ({ synced }) => synced));
  }

  readonly cluster: Clusters['cluster'] = (kind, namespace, name) => this.find(kind, namespace, name);

  readonly state: Clusters['state'] = (namespace, name) => this.find(CLUSTER_STATES, namespace, name);

  private find(kind: Kind, namespace: string, name: string): JsonObject | undefined | Error {
    const cache = this.caches.get(keyOf(kind));
    return cache?.isSynced === false
      ? new Error(`Plimsoll cannot list the kind ${kind.kind}; let its account list and watch it`)
      : cache?.get(name, namespace);
  }

  private watch(kind: Kind, keep: WatchOptions['keep']): void {
    if (!this.caches.has(keyOf(kind)))
      this.caches.set(keyOf(kind), new WatchCache(this.client, kind, { ...this.options, keep }));
  }
}
