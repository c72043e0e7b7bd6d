import { arangodb } from './arangodb/system.js';
import { hive } from './hive/system.js';
import { kubermatic } from './kubermatic/system.js';
import type { System } from './system.js';
import { vertica } from './vertica/system.js';

/** What the administrator allows. `plimsoll controller` and `plimsoll plan` take the same flags for it. */
export interface Permissions {
  /** Where a cluster that opts in may have its database changed. */
  readonly manageNamespace?: readonly string[];
  /** Only the Kubermatic clusters with this `worker-name` label get a finalizer. */
  readonly kubermaticWorkerName?: string;
}

const SYSTEMS: readonly ((permissions: Permissions) => System)[] = [vertica, arangodb, hive, kubermatic];

export const systemsFor = (permissions: Permissions): System[] => SYSTEMS.map((make) => make(permissions));
