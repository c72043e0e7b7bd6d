// What goes wrong, and what people commit, while the controller works.
import { isCoordinator, ZONES } from '../stand-in/database.js';

const running = (world) => [...world.groups.values()].filter(({ pod, server }) => pod && server.isUp);

/** Up to what the mode tolerates. Beyond that no controller can help. */
function mayLoseOne({ groups, layout, db }) {
  const down = [...groups.values()].filter(
    ({ server }) => !server.isUp && (server.hasData || server.hasLog || isCoordinator(db, server)),
  );
  return down.length < ZONES[layout.mode] - 1;
}

export const FAULTS = {
  processDies(world) {
    if (mayLoseOne(world)) world.random.pick(running(world)).server.isUp = false;
  },
  processComesBack({ groups, random }) {
    const group = random.pick([...groups.values()].filter(({ pod, server }) => pod && !server.isUp));
    if (group) Object.assign(group.server, { isUp: true, downFor: 0 });
  },
  podIsRecreated: (world) => world.deletePod(world.random.pick(running(world))),
  diskIsLost(world) {
    const group = world.random.pick(running(world));
    if (mayLoseOne(world) && !isCoordinator(world.db, group.server)) world.deleteClaim(group);
  },
  removalIsListed(world) {
    const id = world.random.chance(0.1) ? 'storage-99' : world.random.pick([...world.groups.keys()]);
    world.edit((spec) => (spec.processGroupsToRemove = [...new Set([...spec.processGroupsToRemove, id])]));
  },
  listIsEmptied: (world) => world.edit((spec) => (spec.processGroupsToRemove = [])),
  shrinks(world) {
    const { fewest, mode } = world.layout;
    const [processClass, least] = world.random.pick([
      ['storage', fewest],
      ['storage', fewest],
      ['log', ZONES[mode]],
    ]);
    world.edit(
      ({ processCounts }) =>
        (processCounts[processClass] = Math.max(
          processCounts[processClass] - 1 - world.random.below(2),
          least,
        )),
    );
  },
  grows(world) {
    world.edit(({ processCounts }) => processCounts.storage++);
    world.replicas.storage = Math.max(world.replicas.storage, world.cluster.spec.processCounts.storage);
  },
  configurationChanges: (world) =>
    world.edit((spec) => (spec.databaseConfiguration.resolvers = 1 + world.random.below(2))),
  someoneIncludesAll: ({ db }) => (db.excluded = []),
  maintenanceStarts: (world) => (world.db.maintenanceZone = world.random.pick(running(world)).server.zone),
  dataStopsMoving: ({ db }) => (db.isStuck = !db.isStuck),
  /** The status leaves out the storage roles, and says so. */
  statusIsPartial: (world) => (world.isPartial = true),
  statusTimesOut: (world) => (world.isTimedOut = true),
  clusterStateIsDeleted: (world) => (world.ledger = undefined),
  /** For one pass, with the object recreated and sometimes its ConfigMap gone too. */
  coordinatorsAreWiped(world) {
    if (!world.random.chance(0.3) || !world.db.configuration) return;
    world.isWiped = true;
    world.ledger = undefined;
    world.cluster.status = undefined;
    world.cluster.metadata.creationTimestamp = world.time();
  },
};

/** The faults stop, but what is dead stays dead. */
export function calm({ db }) {
  Object.assign(db, { isStuck: false, maintenanceZone: undefined });
}
