// The controller's reports on a real API server. The tests are steps in the life of one cluster.
import { Agent } from 'node:https';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startControlPlane } from '../support/control-plane.js';
import { policy, widget } from '../support/engine.js';
import { call } from '../support/https.js';
import { serve } from '../support/plimsoll.js';
import { eventually } from '../support/processes.js';
import {
  accountWith,
  createMany,
  definition,
  exception,
  install,
  namespace,
  on,
  startController,
} from './support.js';

const [WG, OPEN] = ['wgpolicyk8s.io/v1alpha2', 'openreports.io/v1alpha1'];
const WIDGETS = '/apis/example.com/v1/namespaces/default/widgets';
const SMALL = policy({ validations: [{ name: 'small', field: 'spec.size', maximum: 5 }] }, 'sizes');
const ANYTHING = [{ name: 'seen', expression: 'true' }];

const rule = (apiGroups, resources, verbs) => ({ apiGroups, resources, verbs });
const READ = ['get', 'list', 'watch'];
const RULES = [
  rule(['coordination.k8s.io'], ['leases'], ['get', 'create', 'update']),
  rule(['wgpolicyk8s.io', 'openreports.io'], ['*'], ['list', 'watch', 'create', 'patch', 'delete']),
  rule(['plimsoll.dev'], ['policies', 'policyexceptions', 'clusterstates'], ['list', 'watch']),
  rule([''], ['namespaces', 'secrets', 'events'], READ),
  rule(['example.com'], ['widgets'], READ),
];
const GADGETS = rule(['example.com'], ['gadgets'], READ);

let plane, controller, kubeconfig;

async function restart(...args) {
  await controller?.stop('SIGTERM');
  controller = await startController([
    '--kubeconfig',
    kubeconfig,
    '--policies=none',
    '--log-level=debug',
    ...args,
  ]);
}

const reports = async (path = `${WG}/policyreports`) => (await plane.api(`/apis/${path}`)).body.items;
const reportsOn = async (name, path) => (await reports(path)).filter(({ scope }) => scope?.name === name);
const resultsOn = async (name, path) =>
  (await reportsOn(name, path)).flatMap(({ results }) =>
    results.map(({ rule, result }) => `${rule} ${result}`),
  );
const becomes = (read, expected) => eventually(async () => expect(await read()).toEqual(expected));
const versions = async () => (await reports()).map(({ metadata }) => metadata.resourceVersion);

const patch = (path, body) =>
  plane.api(path, { method: 'PATCH', headers: { 'content-type': 'application/merge-patch+json' }, body });

async function afterScans(count) {
  const before = await controller.metric('scans_total');
  await eventually(async () => (await controller.metric('scans_total')) >= before + count);
}

// No garbage collector runs, so what is removed here is removed by Plimsoll.
beforeAll(async () => {
  plane = await startControlPlane();
  await plane.installCrds('charts/plimsoll/files/crds');
  await install(plane, definition('Widget'));
  await plane.apply([SMALL, widget({ size: 9 }, { name: 'large' })]);
  kubeconfig = await accountWith(plane, 'controller', [...RULES, GADGETS]);
  await restart();
});

afterAll(() => Promise.all([controller?.stop(), plane?.stop()]));

test("once the reports' CRDs arrive, an object has a report that it owns", async () => {
  await controller.until(() => controller.output().includes('no reports are written until'));
  await install(
    plane,
    definition('PolicyReport', { apiVersion: WG }),
    definition('ClusterPolicyReport', { apiVersion: WG, scope: 'Cluster' }),
  );
  const { uid } = (await plane.api(`${WIDGETS}/large`)).body.metadata;
  const owner = { apiVersion: 'example.com/v1', kind: 'Widget', name: 'large', uid };
  await becomes(() => resultsOn('large'), ['small fail']);
  expect(await reports()).toMatchObject([
    {
      metadata: { name: `plimsoll-${uid}`, namespace: 'default', ownerReferences: [owner] },
      scope: { ...owner, namespace: 'default' },
      summary: { pass: 0, fail: 1, warn: 0, error: 0, skip: 0 },
      results: [
        { source: 'plimsoll', policy: 'sizes', severity: 'high', properties: { field: 'spec.size' } },
      ],
    },
  ]);
});

test('a report follows its object from creation to deletion, and comes back if it is deleted', async () => {
  await plane.api(WIDGETS, { body: widget({ size: 9 }, { name: 'brief' }) });
  await becomes(() => resultsOn('brief'), ['small fail']);
  await patch(`${WIDGETS}/brief`, { spec: { size: 1 } });
  await becomes(() => resultsOn('brief'), ['small pass']);
  const [{ metadata }] = await reportsOn('brief');
  await plane.api(`/apis/${WG}/namespaces/default/policyreports/${metadata.name}`, { method: 'DELETE' });
  await becomes(() => resultsOn('brief'), ['small pass']);
  await plane.api(`${WIDGETS}/brief`, { method: 'DELETE' });
  await becomes(() => reportsOn('brief'), []);
});

test('a kind is picked up when its CRD arrives, and one in no namespace has a ClusterPolicyReport', async () => {
  await plane.apply(
    policy({ matchConstraints: on('gadgets', { group: 'example.com' }), validations: ANYTHING }, 'gadgets'),
  );
  await controller.until(async () => (await controller.metric('scans_total')) >= 2);
  await install(plane, definition('Gadget', { scope: 'Cluster' }));
  await plane.apply({ apiVersion: 'example.com/v1', kind: 'Gadget', metadata: { name: 'wide' } });
  await becomes(() => resultsOn('wide', `${WG}/clusterpolicyreports`), ['seen pass']);
});

test('an exception shows while it lasts, and its end needs no event', async () => {
  const leave = (expires) => exception('leave', ['sizes/small'], { namespaces: ['default'] }, expires);
  await plane.apply(leave('2999-01-01'));
  await becomes(() => resultsOn('large'), ['small skip']);
  expect((await reportsOn('large'))[0].results[0].properties.exception).toBe('leave');
  await plane.apply(leave(new Date(Date.now() + 2500).toISOString()));
  await becomes(() => resultsOn('large'), ['small fail']);
});

test("results follow a Namespace's labels, and go with their policy", async () => {
  const matchConstraints = {
    ...on('widgets', { group: 'example.com' }),
    namespaceSelector: { matchLabels: { tier: 'live' } },
  };
  await plane.apply(policy({ matchConstraints, validations: ANYTHING }, 'live'));
  await plane.apply(namespace('default', { tier: 'live' }));
  await becomes(() => resultsOn('large'), ['small fail', 'seen pass']);
  await plane.apply(namespace('default', { tier: 'test' }));
  await becomes(() => resultsOn('large'), ['small fail']);
  await plane.must(['delete', 'policies.plimsoll.dev', 'live', 'sizes']);
  await becomes(reports, []);
  await plane.apply(SMALL);
  await becomes(() => resultsOn('large'), ['small fail']);
});

test("no report is about a report or an Event, and none has a Secret's contents", async () => {
  const marker = 'marker-93d0be';
  await plane.must(
    ['apply', '-f', '-'],
    [
      {
        apiVersion: 'v1',
        kind: 'Event',
        metadata: { name: 'news' },
        involvedObject: { namespace: 'default' },
      },
      { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'key' }, stringData: { word: marker } },
    ],
  );
  const broad = on(['secrets', 'events', 'policyreports', 'clusterpolicyreports'], {
    group: '*',
    version: '*',
  });
  const validations = [
    { name: 'quoted', field: 'data.word', oneOf: ['x'] },
    { name: 'broken', expression: 'int(object.data.word) > 0' },
    { name: 'whole', expression: 'false', message: '${object.metadata} ${object.data}' },
  ];
  await plane.apply(policy({ matchConstraints: broad, validations }, 'broad'));
  await becomes(() => resultsOn('key'), ['quoted fail', 'whole fail', 'broken error']);
  const everything = JSON.stringify(await reports()) + (await controller.metrics());

  await plane.must(['delete', 'policies.plimsoll.dev', 'broad']);
  await becomes(() => reportsOn('key'), []);
  for (const text of [marker, btoa(marker)]) expect(everything + controller.output()).not.toContain(text);
  expect(everything).not.toMatch(/"kind":"(Event|\w*Report)","name"/);
  expect(await controller.metric('writes_total{result="failed"}')).toBe(0);
});

test('more objects and namespaces make no more series', async () => {
  const series = async () => (await controller.metrics()).match(/^plimsoll_\S+/gm);
  const before = await series();
  await plane.apply(namespace('many'));
  await createMany(plane, '/apis/example.com/v1/namespaces/many/widgets', 60, (size) =>
    widget({ size }, { name: `w-${size}`, namespace: 'many' }),
  );
  await becomes(async () => (await reports()).length, 61);
  expect(await series()).toEqual(before);
});

test('a restart removes what went stale and repairs what was edited, and no rescan writes more', async () => {
  await controller.stop('SIGTERM');
  const foreign = { apiVersion: WG, kind: 'PolicyReport', metadata: { name: 'foreign' }, results: [] };
  await plane.apply(foreign);
  await plane.api('/apis/example.com/v1/namespaces/many/widgets/w-0', { method: 'DELETE' });
  const [{ metadata }] = await reportsOn('large');
  await patch(`/apis/${WG}/namespaces/default/policyreports/${metadata.name}`, { results: [] });

  await restart('--report-interval=1');
  await afterScans(1);
  expect([await resultsOn('w-0'), await resultsOn('large'), (await reports()).length]).toEqual([
    [],
    ['small fail'],
    61,
  ]);
  const before = await versions();
  await afterScans(2);
  expect(await versions()).toEqual(before);
  expect((await controller.metrics()).match(/^plimsoll_reports_writes_total.*/gm)).toEqual([
    'plimsoll_reports_writes_total{result="written"} 1',
    'plimsoll_reports_writes_total{result="deleted"} 1',
    'plimsoll_reports_writes_total{result="failed"} 0',
  ]);
});

test(
  '10,000 admissions of one object leave one report, and dry runs and denials none',
  { timeout: 300_000 },
  async () => {
    const server = await serve(['--kubeconfig', plane.kubeconfig, '-p', plane.write('sizes.json', SMALL)]);
    const create = async (name, size, query = '') =>
      (await plane.api(WIDGETS + query, { body: widget({ size }, { name }) })).status;
    await eventually(async () => (await create('tried', 9, '?dryRun=All')) !== 201);
    const [before, written] = [await versions(), await controller.metric('writes_total{result="written"}')];
    expect([await create('tried', 1, '?dryRun=All'), (await create('denied', 9)) === 201]).toEqual([
      201,
      false,
    ]);

    // A hundred go through the API server, and the rest straight to the webhook.
    let object;
    for (let turn = 0; turn < 100; turn++)
      object = (await patch(`${WIDGETS}/large`, { spec: { turn } })).body;
    expect(object.spec.turn).toBe(99);
    const kind = { group: 'example.com', version: 'v1', kind: 'Widget' };
    const request = {
      uid: '1',
      operation: 'UPDATE',
      kind,
      resource: { ...kind, resource: 'widgets' },
      object,
      oldObject: object,
    };
    const body = JSON.stringify({ apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', request });
    const agent = new Agent({ keepAlive: true });
    let allowed = 0;
    const send = async () => {
      for (let sent = 0; sent < 990; sent++) {
        const { response } = (await call(`${server.url}/validate`, { body, agent })).body;
        allowed += Number(response.allowed);
      }
    };
    await Promise.all(Array.from({ length: 10 }, send));
    agent.destroy();
    await server.stop();

    await afterScans(1);
    expect([allowed, await versions()]).toEqual([9900, before]);
    expect(await controller.metric('writes_total{result="written"}')).toBe(written);
  },
);

test('a kind that cannot be listed is told of, and keeps its reports', async () => {
  await accountWith(plane, 'controller', RULES);
  await becomes(() => controller.metric('unlisted_kinds'), 1);
  await afterScans(1);
  expect(controller.output()).toMatch(
    /"level":"warn".*gadgets\.example\.com could not be listed: .*forbidden/,
  );
  expect(await resultsOn('wide', `${WG}/clusterpolicyreports`)).toEqual(['seen pass']);
  await accountWith(plane, 'controller', [...RULES, GADGETS]);
  await becomes(() => controller.metric('unlisted_kinds'), 0);
});

test('a Policy that reads a kind that cannot be listed fails alone, until it can be', async () => {
  const cluster = { apiVersion: 'v1', kind: 'ConfigMap', name: 'object.metadata.name' };
  await plane.apply(
    policy({ cluster, validations: [{ name: 'alone', expression: 'cluster == null' }] }, 'reads'),
  );
  await becomes(() => resultsOn('large'), ['small fail', 'alone error']);
  await becomes(() => controller.metric('unlisted_kinds'), 1);
  await accountWith(plane, 'controller', [...RULES, GADGETS, rule([''], ['configmaps'], READ)]);
  await becomes(() => resultsOn('large'), ['small fail', 'alone pass']);
  await becomes(() => controller.metric('unlisted_kinds'), 0);
  await plane.must(['delete', 'policies.plimsoll.dev', 'reads']);
  await becomes(() => resultsOn('large'), ['small fail']);
});

test('--reports moves them to the other API, within --namespace', async () => {
  await install(
    plane,
    definition('Report', { apiVersion: OPEN }),
    definition('ClusterReport', { apiVersion: OPEN, scope: 'Cluster' }),
  );
  await restart('--reports=openreports', '--namespace=default');
  await becomes(() => reportsOn('large'), []);
  expect((await reports(`${OPEN}/reports`)).map(({ scope }) => scope.name)).toEqual(['large']);
  expect([(await reports()).length, await reports(`${OPEN}/clusterreports`)]).toEqual([60, []]);
});

test('--reports off starts no writer', async () => {
  await restart('--reports=off');
  await controller.until(() => controller.output().includes('"leading"'));
  expect(await controller.metrics()).not.toContain('plimsoll_reports');
});
