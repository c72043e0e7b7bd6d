import type { KindSchema, MergeType } from '../kinds/merge-type.js';
import { kindKey, typesIn } from '../kinds/openapi.js';
import type { GroupVersionKind } from '../kinds/resources.js';
import type { Client } from './client.js';

/** How long a document serves before it is read again, and how soon if it lacks a kind that is being written. */
const MAX_AGE_MS = { known: 30_000, missing: 1000 };

/** Well inside the webhook's own timeout. */
const READ_TIMEOUT_MS = 4000;

interface Entry {
  types?: ReadonlyMap<string, MergeType>;
  reading?: Promise<void>;
  readAt: number;
}

/** The schemas that the API server publishes, which every account may read. They cover its own release and its CRDs. */
export class SchemaCache {
  private readonly entries = new Map<string, Entry>();

  constructor(
    private readonly client: Client,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Only the first write of a kind waits. Undefined if the schema could not be had. */
  async schemaOf(kind: GroupVersionKind): Promise<KindSchema | undefined> {
    const steps = kind.group ? ['apis', kind.group, kind.version] : ['api', kind.version];
    const [path, key] = [`/openapi/v3/${steps.map(encodeURIComponent).join('/')}`, kindKey(kind)];
    const entry = this.entries.get(path) ?? { readAt: -Infinity };
    this.entries.set(path, entry);
    const isKnown = entry.types?.has(key) ?? false;
    if (performance.now() - entry.readAt > MAX_AGE_MS[isKnown ? 'known' : 'missing'])
      entry.reading = this.read(path, entry);
    if (!isKnown) await entry.reading;
    const { types } = entry;
    return types?.has(key) ? { root: key, named: (name) => types.get(name) } : undefined;
  }

  private async read(path: string, entry: Entry): Promise<void> {
    entry.readAt = performance.now();
    try {
      const document = await this.client.find(path, { signal: AbortSignal.timeout(READ_TIMEOUT_MS) });
      // Anyone who can reach the webhook can name a group, so one that does not exist is not kept.
      if (document) entry.types = typesIn(document);
      else this.entries.delete(path);
    } catch (error) {
      this.onError(error);
    }
  }
}
