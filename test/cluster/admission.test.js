import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startControlPlane } from '../support/control-plane.js';
import { call } from '../support/https.js';
import { serve } from '../support/plimsoll.js';
import { eventually } from '../support/processes.js';

const KUBERMATIC = readFileSync('examples/clusters/kubermatic.yaml', 'utf8');
const FAULTY_HIVE = readFileSync('examples/faulty/hive.yaml', 'utf8');

let plane, server;

const named = (name) => KUBERMATIC.replace('name: lighthouse\n', `name: ${name}\n`);
const patch = (name, change) =>
  plane.kubectl(['patch', 'cluster', name, '--type=merge', '-p', JSON.stringify(change)]);

beforeAll(async () => {
  plane = await startControlPlane();
  await plane.installCrds('examples/crds');
  await plane.apply(named('legacy').replace('exposeStrategy', 'containerRuntime: docker\n  exposeStrategy'));
  server = await serve(['--kubeconfig', plane.kubeconfig]);
  await eventually(
    async () => (await plane.kubectl(['create', '--dry-run=server', '-f', '-'], FAULTY_HIVE)).code !== 0,
  );
});

afterAll(() => Promise.all([server?.stop(), plane?.stop()]));

describe('kubectl on a real API server', () => {
  test('a Kubermatic Cluster is stored with its finalizers, feature flag and version labels', async () => {
    await plane.must(['apply', '-f', 'examples/clusters/kubermatic.yaml']);
    const { metadata, spec } = await plane.get('cluster', 'lighthouse');
    expect(metadata.finalizers).toEqual([
      'kubermatic.k8c.io/cleanup-etcdbackupconfigs',
      'kubermatic.k8c.io/cleanup-kubermatic-constraints',
    ]);
    expect(spec.features).toEqual({ etcdLauncher: true });
    expect(metadata.labels).toEqual({
      'project-id': 'coastline',
      'plimsoll.dev/version': '1.34.2',
      'plimsoll.dev/version-major': '1',
      'plimsoll.dev/version-major-minor': '1.34',
      'plimsoll.dev/version-major-minor-patch': '1.34.2',
    });
    expect(await plane.must(['apply', '-f', 'examples/clusters/kubermatic.yaml'])).toContain('unchanged');
  });

  test('a bad ClusterDeployment is refused with all its faults', async () => {
    const { code, stderr } = await plane.kubectl(['apply', '-f', '-'], FAULTY_HIVE);
    expect(code).toBe(1);
    expect(stderr.slice(stderr.indexOf('admission webhook')).trim().split('\n')).toEqual([
      'admission webhook "validate.plimsoll.dev" denied the request: 3 violations:',
      '* spec.ingress[0].domain: "apps.example.org" is outside the cluster\'s domain; use a subdomain of "wreck.example.com" (hive-ingress/domain-is-in-the-cluster)',
      '* spec.provisioning.installConfigSecretRef.name: is required; set it (hive-install/install-config-is-named)',
      '* spec.platform.aws.region: is required; set it (hive-platform/platform-is-complete)',
    ]);
    expect((await plane.kubectl(['get', 'clusterdeployment', 'wreck'])).stderr).toContain('NotFound');
  });

  test('a second server-side apply changes neither resourceVersion nor generation', async () => {
    await plane.apply(named('twice'));
    const first = await plane.get('cluster', 'twice');
    await plane.apply(named('twice'));
    expect(await plane.get('cluster', 'twice')).toEqual(first);
    expect(first.metadata.generation).toBe(1);
  });

  test('a dry run shows the mutations and stores nothing', async () => {
    const shown = await plane.must(['apply', '--dry-run=server', '-o', 'json', '-f', '-'], named('dry'));
    expect(JSON.parse(shown).spec.features.etcdLauncher).toBe(true);
    expect((await plane.kubectl(['get', 'cluster', 'dry'])).stderr).toContain('NotFound');
  });

  test('a protected cluster cannot be deleted until the annotation goes', async () => {
    await plane.must(['apply', '-f', 'examples/clusters/hive.yaml']);
    for (const target of ['beacon', '--all']) {
      const { stderr } = await plane.kubectl(['delete', 'clusterdeployment', target]);
      expect(stderr).toContain('protects this cluster from deletion');
    }
    await plane.must(['annotate', 'clusterdeployment', 'beacon', 'hive.openshift.io/protected-delete-']);
    expect(await plane.must(['delete', 'clusterdeployment', 'beacon'])).toContain('deleted');
  });

  test('a finalizer comes back on a live object, and goes for good from a terminating one', async () => {
    await plane.apply(named('doomed'));
    const finalizers = async () => (await plane.get('cluster', 'doomed')).metadata.finalizers;
    await patch('doomed', { metadata: { finalizers: [] } });
    const [first, second] = await finalizers();
    expect(second).toBeDefined();

    await plane.must(['delete', 'cluster', 'doomed', '--wait=false']);
    await patch('doomed', { metadata: { finalizers: [first] } });
    expect(await finalizers()).toEqual([first]);
    await patch('doomed', { metadata: { finalizers: [] } });
    expect((await plane.kubectl(['get', 'cluster', 'doomed'])).stderr).toContain('NotFound');
  });

  test('a fault that is already stored warns, and a new one is denied', async () => {
    const unrelated = await patch('legacy', { spec: { humanReadableName: 'Old' } });
    expect(unrelated.code).toBe(0);
    expect(unrelated.stderr).toMatch(/^Warning: spec.containerRuntime: "docker" .*already stored/);
    expect((await patch('legacy', { spec: { containerRuntime: 'cri-o' } })).code).toBe(1);
  });

  test('a denial does not make `apply --force` delete the object and create it again', async () => {
    await plane.must(['apply', '-f', '-'], named('forced'));
    const moved = named('forced').replace('hetzner-fsn1', 'hetzner-hel1');
    const { stderr } = await plane.kubectl(['apply', '--force', '--timeout=5s', '-f', '-'], moved);
    expect(stderr).toContain('spec.cloud.dc: cannot change from "hetzner-fsn1" to "hetzner-hel1"');
    expect((await plane.get('cluster', 'forced')).metadata.deletionTimestamp).toBeUndefined();
  });

  test('kinds that no policy names cause no call', async () => {
    const reviews = async () =>
      (await call(`${server.url}/metrics`)).text.match(/^plimsoll_reviews_total.*/gm).join('\n');
    const before = await reviews();
    await plane.must(['create', 'configmap', 'bystander']);
    await plane.must(['create', 'deployment', 'bystander', '--image=example']);
    expect(await reviews()).toBe(before);
  });
});
