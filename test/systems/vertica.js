import { randomInt } from 'node:crypto';
import { expect, test } from 'vitest';
import { conditions, secret, startServer } from './fleet.js';
import { addDatabase, addRunningDatabase } from './vertica-objects.js';

/** Neither is a double, and the second is no signed integer either. */
const OIDS = { main: '45035996273704989', side_car: '18446744073709551615' };

/** Stand-ins for the node endpoint. Its port is fixed, so each has a loopback address of its own. */
function nodesFor(database, onTestFinished) {
  const network = `127.${randomInt(1, 255)}.${randomInt(255)}`;
  const nodes = [];
  return async function startNode(pod, subcluster) {
    const number = nodes.length + 1;
    const node = { isReadOnly: false, status: 200 };
    nodes.push(node);
    const answer = (_, response) => {
      const entry = `"name": "v_vertdb_node000${number}", "is_readonly": ${node.isReadOnly}, "subcluster_id": ${OIDS[subcluster]}`;
      if (node.status) response.writeHead(node.status).end(`{"detail": null, "node_list": [{${entry}}]}`);
    };
    const host = `${network}.${number}`;
    Object.assign(node, await startServer(answer, { host, port: 8443 }));
    onTestFinished(node.stop);
    node.setReady = (ready) => database.setReady(pod, ready, host);
    await node.setReady(true);
    return node;
  };
}

const states = (...names) => names.map((state) => ({ state }));

/** `world` gets `fleet` before the tests run. */
export function verticaTests(world) {
  const withPassword = async (name, spec = {}) => {
    await world.fleet.create(secret(spec.namespace ?? 'default', name, { password: 'tell-no-one' }));
    return addDatabase(world.fleet, name, { passwordSecret: name, ...spec });
  };

  test('the roll-up is right through grow, reorder, shrink, all pods down and removal', async ({
    onTestFinished,
  }) => {
    const main = (size) => ({ name: 'main', size });
    const side = { name: 'side_car', size: 1, type: 'secondary' };
    const db = await withPassword('roll', { subclusters: [main(2)] });
    const startNode = nodesFor(db, onTestFinished);
    const first = await db.shows({
      health: 'Progressing',
      ready: '0/2',
      members: states('Starting', 'Starting'),
    });
    expect(first.members[0].details).toEqual({ upNode: false, readOnly: false, installed: true });

    await db.addSet('main', 2);
    const nodes = [await startNode('main-0', 'main'), await startNode('main-1', 'main')];
    await db.shows({ health: 'Healthy', details: { upNodeCount: 2, subclusters: [{ oid: OIDS.main }] } });
    expect(nodes[0].requests[0].url).toBe('/v1/node');
    expect(nodes[0].requests[0].headers.authorization).toBe(`Basic ${btoa('dbadmin:tell-no-one')}`);

    await db.want([main(3), side]);
    await db.shows({
      health: 'Progressing',
      members: states('Up', 'Up', 'Starting', 'Starting'),
      details: { subclusterCount: 2, addedToDBCount: 2, unknown: { addedToDB: 2 } },
    });
    await Promise.all([db.scale('main', 3), db.addSet('side_car', 1)]);
    nodes.push(await startNode('main-2', 'main'), await startNode('side-car-0', 'side_car'));
    const counts = (up, all) => ({
      upNodeCount: up,
      readOnlyCount: 0,
      installCount: all,
      addedToDBCount: all,
    });
    const entry = (name, up, all) => ({ name, oid: OIDS[name], ...counts(up, all) });
    expect((await db.shows({ health: 'Healthy', ready: '4/4' })).details).toEqual({
      subclusterCount: 2,
      ...counts(4, 4),
      subclusters: [entry('main', 3, 3), entry('side_car', 1, 1)],
    });

    // With nobody to ask, only matching by name keeps the facts with their owners.
    await Promise.all(nodes.map((node) => node.setReady(false)));
    await db.shows({ health: 'Degraded', ready: '0/4', members: states('Down', 'Down', 'Down', 'Down') });
    await db.want([side, main(3)]);
    await db.shows({
      details: { ...counts(0, 4), subclusters: [entry('side_car', 0, 1), entry('main', 0, 3)] },
      members: [4, 1, 2, 3].map((number) => ({ details: { vnodeName: `v_vertdb_node000${number}` } })),
    });

    await Promise.all(nodes.map((node) => node.setReady(true)));
    await db.want([side, main(2)]);
    await db.shows({ message: 'leaving: roll-main-2', members: states('Up', 'Up', 'Up', 'Leaving') });
    await db.scale('main', 2);
    await db.shows({ health: 'Healthy', details: counts(3, 3) });

    await db.want([main(2)]);
    const removed = { ...entry('side_car', 1, 1), removed: true };
    await db.shows({ details: { subclusterCount: 2, subclusters: [entry('main', 2, 2), removed] } });
    await db.removeSet('side_car');
    await db.shows({
      health: 'Healthy',
      details: { subclusterCount: 1, subclusters: [entry('main', 2, 2)] },
    });
    expect((await world.fleet.get(db.cluster)).status).toBeUndefined();
  });

  test('read-only is unknown, not false, once a node gives no answer', async ({ onTestFinished }) => {
    const annotations = { 'vertica.com/superuser-name': 'boss' };
    const db = await withPassword('mute', { annotations, subclusters: [{ name: 'main', size: 1 }] });
    await db.addSet('main', 1);
    const node = await nodesFor(db, onTestFinished)('main-0', 'main');
    const askAgain = async (changes) => {
      await node.setReady(false);
      await db.shows({ ready: '0/1' });
      await Object.assign(node, changes).setReady(true);
    };
    await askAgain({ isReadOnly: true });
    await db.shows({ health: 'Degraded', message: 'read-only: mute-main-0', details: { readOnlyCount: 1 } });
    expect(node.requests[0].headers.authorization).toBe(`Basic ${btoa('boss:tell-no-one')}`);
    for (const [status, fault] of [
      [401, 'the server answered HTTP 401'],
      [0, 'no answer in 3 s'],
    ]) {
      await askAgain({ status });
      const { members, details } = await db.shows({ plan: [{ waitingFor: `an answer: ${fault}` }] });
      expect(members[0].details).toEqual({
        upNode: true,
        installed: true,
        addedToDB: true,
        vnodeName: 'v_vertdb_node0001',
      });
      expect([details.readOnlyCount, details.unknown]).toEqual([undefined, { readOnly: 1 }]);
    }
    expect(await world.fleet.published()).not.toContain('tell-no-one');
  });

  test('without permission for the Secret, readiness still counts and the rest waits', async ({
    onTestFinished,
  }) => {
    await world.fleet.addNamespace('locked');
    const db = await withPassword('shut', { namespace: 'locked', subclusters: [{ name: 'main', size: 1 }] });
    await db.addSet('main', 1);
    const node = await nodesFor(db, onTestFinished)('main-0', 'main');
    const waitingFor = 'an answer: RBAC does not let Plimsoll get the Secret locked/shut';
    await db.shows({
      health: 'Healthy',
      plan: [{ action: 'ReadNodes', waitingFor }],
      details: { upNodeCount: 1 },
    });
    expect(node.requests).toEqual([]);
  });

  test('no node of a paused database is asked', async ({ onTestFinished }) => {
    const annotations = { 'vertica.com/pause': 'true' };
    const db = await withPassword('still', { annotations, subclusters: [{ name: 'main', size: 1 }] });
    await db.addSet('main', 1);
    const node = await nodesFor(db, onTestFinished)('main-0', 'main');
    await db.shows({ health: 'Paused', ready: '1/1', plan: [] });
    expect(node.requests).toEqual([]);
  });

  test("the operator's record fills in what was never seen, under an overridden name too", async () => {
    const annotations = { 'vertica.com/statefulset-name-override': 'late-main-b' };
    const db = await addDatabase(world.fleet, 'late', {
      annotations: { 'vertica.com/vcluster-ops': 'false' },
      subclusters: [{ name: 'main', annotations }],
    });
    await db.addSet('main', 3, 'main-b');
    const known = { installed: true, addedToDB: true, vnodeName: 'v_vertdb_node0007' };
    const detail = [known, { installed: false, addedToDB: false, vnodeName: '' }];
    await world.fleet.setStatus(db.cluster, {
      subclusters: [{ name: 'other' }, { name: 'main', oid: '7', detail }],
    });
    await db.shows({
      message: 'down: late-main-b-0',
      members: [{ details: known }, { details: { addedToDB: false } }, { state: 'Starting' }],
      details: { installCount: 1, unknown: { installed: 1, addedToDB: 1 }, subclusters: [{ oid: '7' }] },
    });
  });

  test('nodes that an upgrade or a shutdown took down are no fault', async () => {
    const db = await addRunningDatabase(world.fleet, 'meant');
    await Promise.all([0, 1, 2].map((ordinal) => db.setReady(`main-${ordinal}`, false)));
    await db.shows({ health: 'Degraded', ready: '0/3' });
    await world.fleet.setStatus(db.cluster, { conditions: conditions({ UpgradeInProgress: true }) });
    await db.shows({ health: 'Progressing' });
    await world.fleet.setStatus(db.cluster, { conditions: [] });
    await db.want([{ name: 'main', size: 3, shutdown: true }]);
    await db.shows({ health: 'Paused', message: 'shut down', details: { addedToDBCount: 3 } });
  });

  test('an absurd size is refused', async () => {
    const db = await addDatabase(world.fleet, 'vast', { subclusters: [{ name: 'main', size: 2 ** 31 - 1 }] });
    await db.shows({ health: 'Unknown', message: 'a roll-up holds at most 2000 nodes' });
  });
}
