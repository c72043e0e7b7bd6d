import { setTimeout as sleep } from 'node:timers/promises';
import { removeAt } from '../json/edit.js';
import { textAt } from '../json/path.js';
import type { JsonObject } from '../json/value.js';
import { nameOf, namespaceOf } from '../kinds/resources.js';
import { pathOf, type Client, type Resource } from './client.js';

/** The API server is asked to end each watch after this long. One that runs on has stalled. */
const WATCH_SECONDS = 60;
const STALL_FACTOR = 1.25;
const RETRY_MS = { first: 250, most: 5000 };

export interface WatchOptions {
  readonly signal: AbortSignal;
  readonly onError: (error: unknown) => void;
  readonly onChange?: () => void;
  readonly watchSeconds?: number;
}

const keyOf = (namespace: string, name: string) => `${namespace}/${name}`;

/** The objects of one kind, kept current. While the API server is away, it keeps what it last knew. */
export class WatchCache {
  /** Settles once the first list has arrived. */
  readonly synced: Promise<void>;
  /** Undefined while the API server does not serve the kind. */
  resource: Resource | undefined;

  private objects = new Map<string, JsonObject>();

  constructor(
    private readonly client: Client,
    private readonly kind: Pick<Resource, 'apiVersion' | 'kind'>,
    private readonly options: WatchOptions,
  ) {
    this.synced = new Promise((resolve) => void this.run(resolve));
  }

  get(name: string, namespace = ''): JsonObject | undefined {
    return this.objects.get(keyOf(namespace, name));
  }

  list(): JsonObject[] {
    return [...this.objects.values()];
  }

  private async run(onListed: () => void): Promise<void> {
    const { signal, onError } = this.options;
    const isStopped = () => signal.aborted;
    for (let delay = RETRY_MS.first; !isStopped(); delay = Math.min(delay * 2, RETRY_MS.most)) {
      try {
        let version = await this.relist();
        onListed();
        while (this.resource && version !== undefined) {
          delay = RETRY_MS.first;
          version = await this.watch(this.resource, version);
        }
      } catch (error) {
        if (!isStopped()) onError(error);
      }
      await sleep(delay, undefined, { signal }).catch(() => undefined);
    }
  }

  private async relist(): Promise<string | undefined> {
    const resource = await this.client.discover(this.kind.apiVersion, this.kind.kind);
    const objects = new Map<string, JsonObject>();
    let version: string | undefined;
    for await (const page of resource ? this.client.pages(resource) : []) {
      for (const item of page.items) store(objects, item);
      version = page.resourceVersion;
    }
    [this.resource, this.objects] = [resource, objects];
    this.options.onChange?.();
    return version;
  }

  /** Follows one watch, and gives the version to go on from; undefined if that has expired. */
  private async watch(resource: Resource, from: string): Promise<string | undefined> {
    const { signal, onChange, watchSeconds = WATCH_SECONDS } = this.options;
    const ending = new AbortController();
    const end = () => ending.abort();
    const stall = setTimeout(end, watchSeconds * STALL_FACTOR * 1000);
    signal.addEventListener('abort', end);
    try {
      signal.throwIfAborted();
      let version = from;
      const query = `watch=true&allowWatchBookmarks=true&timeoutSeconds=${watchSeconds}&resourceVersion=${from}`;
      for await (const event of this.client.events(`${pathOf(resource)}?${query}`, ending.signal)) {
        if (event.type === 'ERROR') return undefined;
        const object = event.object as JsonObject;
        version = textAt(object, ['metadata', 'resourceVersion']) ?? version;
        if (event.type === 'BOOKMARK') continue;
        if (event.type === 'DELETED') this.objects.delete(keyOf(namespaceOf(object), nameOf(object)));
        else store(this.objects, object);
        onChange?.();
      }
      return version;
    } finally {
      clearTimeout(stall);
      signal.removeEventListener('abort', end);
      end();
    }
  }
}

function store(objects: Map<string, JsonObject>, object: JsonObject): void {
  objects.set(
    keyOf(namespaceOf(object), nameOf(object)),
    removeAt(object, ['metadata', 'managedFields']) as JsonObject,
  );
}
