import { namespaceNameOf, paramsInFiles, type Context, type Params } from '../engine/context.js';
import type { JsonObject } from '../json/value.js';
import { nameOf, namespaceOf } from '../kinds/resources.js';
import type { AdmissionRequest } from '../policy/model.js';
import type { PolicySet } from '../policy/policy-set.js';
import type { ParamKind } from '../policy/specs.js';
import { pathOf, type Client } from './client.js';
import { WatchedClusters } from './cluster-states.js';
import { SchemaCache } from './schema-cache.js';
import { WatchCache, type WatchOptions } from './watch-cache.js';

const NAMESPACES = { apiVersion: 'v1', kind: 'Namespace', plural: 'namespaces' };

/** Well inside the webhook's own timeout, so that the policy's failurePolicy decides. */
const NAMESPACE_TIMEOUT_MS = 2000;

const keyOf = ({ apiVersion, kind }: ParamKind) => `${apiVersion} ${kind}`;

/** What policies need to know of a cluster: its Namespaces, params and ClusterStates. Nothing else is watched. */
export class ClusterContext {
  private readonly caches = new Map<string, WatchCache>();
  private readonly clusters: WatchedClusters;
  private readonly schemas: SchemaCache;

  constructor(
    private readonly client: Client,
    private readonly options: WatchOptions,
  ) {
    this.clusters = new WatchedClusters(client, options);
    this.schemas = new SchemaCache(client, options.onError);
  }

  /** Starts to watch what the policies need, and settles once all of it is known. */
  async prepare({ policies }: PolicySet): Promise<void> {
    const kinds = policies.flatMap((policy) => [
      ...(policy.needsNamespace ? [NAMESPACES] : []),
      ...(policy.kind !== 'Policy' && policy.paramKind ? [policy.paramKind] : []),
    ]);
    for (const kind of kinds) {
      if (!this.caches.has(keyOf(kind)))
        this.caches.set(keyOf(kind), new WatchCache(this.client, kind, this.options));
    }
    await this.clusters.prepare(policies);
    await Promise.all(Array.from(this.caches.values(), ({ synced }) => synced));
  }

  async contextOf(set: PolicySet, request: AdmissionRequest): Promise<Context> {
    const name = namespaceNameOf(request);
    const isNeeded =
      name !== '' && set.candidates(request.resource).some(({ needsNamespace }) => needsNamespace);
    const merges = set.candidates(request.resource).some(({ kind }) => kind === 'MutatingAdmissionPolicy');
    const schema = merges && request.object ? await this.schemas.schemaOf(request.kind) : undefined;
    return {
      schemaOf: () => schema,
      namespace: isNeeded ? await this.namespace(name) : null,
      params: (kind) => this.params(set, kind),
      clusters: this.clusters,
      now: Date.now(),
      knowsStatus: true,
      ratchets: true,
    };
  }

  /** A Namespace can be written to before its creation reaches the watch. */
  private async namespace(name: string): Promise<JsonObject | Error> {
    const cached = this.caches.get(keyOf(NAMESPACES))?.get(name);
    try {
      return (
        cached ??
        (await this.client.call(pathOf(NAMESPACES, '', name), {
          signal: AbortSignal.timeout(NAMESPACE_TIMEOUT_MS),
        }))
      );
    } catch (error) {
      this.options.onError(error);
      return new Error(`the Namespace "${name}" could not be read`);
    }
  }

  /** Params in the policy files win over those of the same name in the cluster. */
  private params(set: PolicySet, kind: ParamKind): Params | undefined {
    const [inFiles, cache] = [paramsInFiles(set, kind), this.caches.get(keyOf(kind))];
    if (!cache?.resource) return inFiles.objects.length > 0 ? inFiles : undefined;
    const isShadowed = (object: JsonObject) =>
      inFiles.objects.some(
        (other) => nameOf(other) === nameOf(object) && namespaceOf(other) === namespaceOf(object),
      );
    return {
      isNamespaced: cache.resource.isNamespaced,
      objects: [...inFiles.objects, ...cache.list().filter((object) => !isShadowed(object))],
    };
  }
}
