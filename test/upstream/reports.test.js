// Reports against the real CRDs of both APIs, with the real garbage collector.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { definition, exception, install, on, startController } from '../audit/support.js';
import { startControlPlane } from '../support/control-plane.js';
import { policy, toYaml } from '../support/engine.js';
import { eventually } from '../support/processes.js';

const CRDS = [
  'wgpolicyk8s.io_policyreports',
  'wgpolicyk8s.io_clusterpolicyreports',
  'openreports.io_reports',
  'openreports.io_clusterreports',
];

const failing = (name, more) => ({ name, field: 'metadata.name', expression: 'false', ...more });

/** Between them, the rules give every result, severity and property that a report can have. */
const POLICIES = [
  policy({
    matchConstraints: on('*', { group: 'example.com' }),
    mutations: [{ name: 'missed', labels: { a: 'b' } }],
    validations: [
      ...['critical', 'high', 'medium', 'low', 'info'].map((severity) => failing(severity, { severity })),
      failing('warns', { action: 'Warn', message: `<${'🚢'.repeat(600)}` }),
      failing('lifted'),
      { name: 'passes', expression: 'true' },
      { name: 'breaks', expression: 'object.absent' },
    ],
  }),
  exception('leave', ['test/lifted'], { namespaces: ['default'] }, '2999-01-01'),
];

const OBJECTS = ['Widget', 'Gadget'].map((kind) => ({
  apiVersion: 'example.com/v1',
  kind,
  metadata: { name: 'one' },
}));

let plane, controller;

beforeAll(async () => {
  plane = await startControlPlane();
  await plane.installCrds(...CRDS.map((name) => join(process.env.SHARED, `upstream/crds/${name}.yaml`)));
  await install(plane, definition('Widget'), definition('Gadget', { scope: 'Cluster' }));
  plane.startControllers(['garbagecollector']);
});

afterAll(() => Promise.all([controller?.stop(), plane?.stop()]));

test.each([
  ['wgpolicyk8s', 'policyreports,clusterpolicyreports'],
  ['openreports', 'reports,clusterreports'],
])(
  '%s takes the reports under strict validation, a restart writes none, and they go with their objects',
  async (api, kinds) => {
    await plane.apply(OBJECTS);
    const scan = async () => {
      const policies = plane.write('policies.yaml', toYaml(POLICIES));
      controller = await startController([
        '--kubeconfig',
        plane.kubeconfig,
        '-p',
        policies,
        '--reports',
        api,
      ]);
      await controller.until(async () => (await controller.metric('scans_total')) > 0);
      const writes = await Promise.all(
        ['written', 'failed'].map((result) => controller.metric(`writes_total{result="${result}"}`)),
      );
      await controller.stop('SIGTERM');
      return writes;
    };
    expect(await scan()).toEqual([2, 0]);
    const { items } = await plane.get(kinds);
    expect(items.map(({ summary }) => summary)).toEqual([
      { fail: 5, warn: 2, error: 1, skip: 1, pass: 1 },
      { fail: 6, warn: 2, error: 1, skip: 0, pass: 1 },
    ]);
    await plane.must(['replace', '--validate=strict', '--dry-run=server', '-f', '-'], items);
    // Had the CRD pruned or changed anything, the stored reports would differ from those that are wanted.
    expect(await scan()).toEqual([0, 0]);

    await plane.must(['delete', '-f', '-'], OBJECTS);
    await eventually(async () => (await plane.get(kinds)).items.length === 0, { seconds: 100 });
  },
);
