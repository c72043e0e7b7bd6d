// What must always hold, judged from the world's truth and never from the planner's view.
import assert from 'node:assert/strict';
import { isAt, isCoordinator, isExcluded, isNamedBy, serving, ZONES, zonesOf } from '../stand-in/database.js';

export function checkSafe({ groups, db }, id) {
  const { server } = groups.get(id);
  assert(!server.hasData && !server.hasLog, `${id} is called safe, and holds data`);
  assert(!isCoordinator(db, server), `${id} is called safe, and is a coordinator`);
}

export function checkExclusion(world, targets) {
  const { db, cluster, layout } = world;
  const hit = db.servers.filter(
    (server) => server.isUp && !isExcluded(db, server) && targets.some((target) => isNamedBy(server, target)),
  );
  for (const processClass of new Set(hit.map((server) => server.class))) {
    const left = serving(db, processClass).filter((server) => !hit.includes(server));
    const least = Math.max(cluster.spec.processCounts[processClass], 0) - (ZONES[layout.mode] - 1);
    assert(
      left.length >= least,
      `excluding ${targets} leaves ${left.length} ${processClass} groups, and the budget ${least}`,
    );
    if (processClass !== 'stateless')
      assert(zonesOf(left) >= ZONES[layout.mode], `excluding ${targets} leaves too few zones`);
  }
}

export function checkCoordinators({ db, layout, cluster, usesDns }, addresses) {
  const servers = addresses.map((address) =>
    db.servers.find((server) => server.isUp && isAt(server, address)),
  );
  const classes = cluster.spec.coordinatorSelection ? ['storage'] : ['storage', 'log'];
  assert(
    servers.every((server) => server && !isExcluded(db, server) && classes.includes(server.class)),
    `${addresses} has an unfit process`,
  );
  assert.equal(zonesOf(servers), layout.coordinators);
  assert.equal(servers.length, layout.coordinators);
  assert(addresses.every((address) => address.startsWith('db-') === usesDns));
  for (const field of ['hall', 'dc']) {
    const counts = servers.map(
      (one) => servers.filter((other) => one[field] && other[field] === one[field]).length,
    );
    assert(Math.max(...counts) <= 3, `${addresses} crowds one ${field}`);
  }
}

export function checkConverged(world) {
  const { db, groups, cluster } = world;
  assert.deepEqual(db.excluded, []);
  checkCoordinators(world, db.connectionString.split('@')[1].split(','));
  assert.equal(world.configMap.connectionString, db.connectionString);
  assert.equal(cluster.status.connectionString, db.connectionString);
  assert.equal(cluster.status.generations.reconciled, cluster.metadata.generation);
  for (const [processClass, count] of Object.entries(cluster.spec.processCounts)) {
    assert.equal(serving(db, processClass).length, Math.max(count, 0));
  }
  assert([...groups.values()].every(({ pod, server }) => !pod || server.isUp));
}
