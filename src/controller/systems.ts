import type { System } from './system.js';

/** What the administrator allows. `plimsoll controller` and `plimsoll plan` take the same flags for it. */
export interface Permissions {
  /** Where a cluster that opts in may have its database changed. */
  readonly manageNamespace?: readonly string[];
}

const SYSTEMS: readonly ((permissions: Permissions) => System)[] = [];

export const systemsFor = (permissions: Permissions): System[] => SYSTEMS.map((make) => make(permissions));
