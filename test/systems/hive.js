import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mergePatch } from '../../src/json/merge.js';
import { eventually, freePort } from '../support/processes.js';
import { conditions, example, kubeconfigOf, objectsOf, secret, startServer } from './fleet.js';

const VERSION = 'hive.openshift.io/version';

export const CLUSTER_VERSIONS = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'clusterversions.config.openshift.io' },
  spec: {
    group: 'config.openshift.io',
    scope: 'Cluster',
    names: { kind: 'ClusterVersion', plural: 'clusterversions' },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        subresources: { status: {} },
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    ],
  },
};

export const clusterVersion = (version) => ({
  apiVersion: 'config.openshift.io/v1',
  kind: 'ClusterVersion',
  metadata: { name: 'version' },
  status: { desired: { version } },
});

/** An installed cluster that Hive finds reachable, and its kubeconfig. */
export async function addDeployment(fleet, name, kubeconfig, changes = {}) {
  const clusterMetadata = { clusterID: name, infraID: name, adminKubeconfigSecretRef: { name } };
  const deployment = example('hive', {
    metadata: { name },
    spec: { installed: true, clusterMetadata },
    status: { conditions: conditions({ Unreachable: false }) },
  });
  const object = mergePatch(deployment, changes);
  if (kubeconfig) await fleet.create(secret(object.metadata.namespace, name, { kubeconfig }));
  return fleet.create(object);
}

/** `world` gets `fleet`, and `remote`, a second control plane, before the tests run. */
export function hiveTests(world) {
  const add = (...args) => addDeployment(world.fleet, ...args);
  const touch = (cluster) =>
    world.fleet.patch(cluster, { metadata: { annotations: { at: crypto.randomUUID() } } });
  const labelsOf = async (cluster) => {
    const { labels } = (await world.fleet.get(cluster)).metadata;
    return ['', '-major', '-major-minor', '-major-minor-patch'].map((suffix) => labels[VERSION + suffix]);
  };
  const labelled = (cluster, labels) =>
    eventually(async () => expect(await labelsOf(cluster)).toEqual(labels), { seconds: 90 });
  const reporting = async (version, onTestFinished) => {
    const server = await startServer((_, response) =>
      response.end(JSON.stringify(clusterVersion(server.version))),
    );
    onTestFinished(server.stop);
    return Object.assign(server, { version });
  };

  test('the four labels follow an upgrade of a real remote cluster, with no change here', async () => {
    const { fleet, remote } = world;
    await remote.installCrds(remote.write('crd.json', CLUSTER_VERSIONS));
    const version = await objectsOf(remote).create(clusterVersion('4.16.3'));
    const cluster = await add('upgraded', kubeconfigOf(remote));
    await labelled(cluster, ['4.16.3', '4', '4.16', '4.16.3']);
    await fleet.shows(cluster, { system: 'Hive', health: 'Healthy', version: '4.16.3', plan: [] });
    await objectsOf(remote).setStatus(version, { desired: { version: '4.17.0-rc.2+build.7' } });
    await labelled(cluster, ['4.17.0-rc.2', '4', '4.17', '4.17.0']);
    expect(await fleet.published()).not.toContain(remote.token);
  });

  test('an unreachable cluster keeps its labels, and shows why', async ({ onTestFinished }) => {
    const server = await reporting('4.15.1', onTestFinished);
    const cluster = await add('lost', kubeconfigOf(server));
    await labelled(cluster, ['4.15.1', '4', '4.15', '4.15.1']);
    server.stop();
    await touch(cluster);
    await world.fleet.shows(cluster, {
      health: 'Degraded',
      version: '4.15.1',
      plan: [{ action: 'SetVersionLabel', waitingFor: 'its version: the connection was refused' }],
    });
    expect(await labelsOf(cluster)).toEqual(['4.15.1', '4', '4.15', '4.15.1']);
  });

  test('a version that is no label is not written, and an empty one is', async ({ onTestFinished }) => {
    const server = await reporting('not a label', onTestFinished);
    const cluster = await add('odd', kubeconfigOf(server), { metadata: { labels: { [VERSION]: '4.1.0' } } });
    await world.fleet.shows(cluster, { message: expect.stringContaining('is no valid label value') });
    expect(await labelsOf(cluster)).toEqual(['4.1.0', '4', '4.1', '4.1.0']);
    expect(await world.fleet.published()).not.toContain('not a label');
    server.version = '';
    await touch(cluster);
    await labelled(cluster, ['', undefined, undefined, undefined]);
  });

  test.for([
    ['Paused', 'Paused', { metadata: { annotations: { 'hive.openshift.io/reconcile-pause': 'T' } } }],
    ['NotInstalled', 'Progressing', { spec: { installed: false } }],
    ['NoClusterMetadata', 'Unknown', { spec: { clusterMetadata: null } }],
    ['Hibernating', 'Paused', { spec: { powerState: 'Hibernating' } }],
    ['NotProbed', 'Unknown', { status: { conditions: [{ type: 'Unreachable', status: 'Unknown' }] } }],
    ['Unreachable', 'Degraded', { status: { conditions: conditions({ Unreachable: true }) } }],
  ])('a cluster is not contacted: %s', async ([reason, health, changes], { onTestFinished }) => {
    const server = await reporting('4.16.3', onTestFinished);
    const cluster = await add(reason.toLowerCase(), kubeconfigOf(server), changes);
    await world.fleet.shows(cluster, { health, plan: [], conditions: [{}, { type: 'VersionRead', reason }] });
    expect(server.requests).toEqual([]);
  });

  test('a cluster that is being deleted is left alone', async ({ onTestFinished }) => {
    const metadata = { finalizers: ['example.com/hold'], annotations: null };
    const cluster = await add('going', kubeconfigOf(await reporting('4.16.3', onTestFinished)), { metadata });
    await world.fleet.shows(cluster, { health: 'Healthy' });
    await world.fleet.remove(cluster);
    await world.fleet.shows(cluster, { plan: [], conditions: [{}, { reason: 'Deleting' }] });
  });

  test('a fake cluster has its install version, and needs no Secret', async () => {
    const metadata = { annotations: { 'hive.openshift.io/fake-cluster': 'true' } };
    const cluster = await add('fake', undefined, { metadata, status: { installVersion: '4.14.2' } });
    await labelled(cluster, ['4.14.2', '4', '4.14', '4.14.2']);
  });

  test('the URL override counts only while Hive calls it active', async ({ onTestFinished }) => {
    const [own, other] = [await reporting('4.1.0', onTestFinished), await reporting('4.2.0', onTestFinished)];
    const spec = { controlPlaneConfig: { apiURLOverride: other.url.replace('https://', '') } };
    const cluster = await add('overridden', kubeconfigOf(own), { spec });
    await world.fleet.shows(cluster, { version: '4.1.0' });
    expect(other.requests).toEqual([]);
    await world.fleet.setStatus(cluster, {
      conditions: conditions({ Unreachable: false, ActiveAPIURLOverride: true }),
    });
    await labelled(cluster, ['4.2.0', '4', '4.2', '4.2.0']);
  });

  test('the IP override changes the address that is dialled', async ({ onTestFinished }) => {
    const answer = (_, response) => response.end(JSON.stringify(clusterVersion('4.3.0')));
    const port = await freePort();
    const server = await startServer(answer, { host: '127.0.0.2', port });
    onTestFinished(server.stop);
    const spec = { controlPlaneConfig: { apiServerIPOverride: '127.0.0.2' } };
    const cluster = await add('dialled', kubeconfigOf({ ...server, url: `https://127.0.0.1:${port}` }), {
      spec,
    });
    await labelled(cluster, ['4.3.0', '4', '4.3', '4.3.0']);
  });

  test('without permission for the Secret the step waits, and says why', async ({ onTestFinished }) => {
    const { fleet } = world;
    await fleet.addNamespace('locked');
    const kubeconfig = kubeconfigOf(await reporting('4.16.3', onTestFinished));
    const cluster = await add('shut', kubeconfig, { metadata: { namespace: 'locked' } });
    const waitingFor = 'its version: RBAC does not let Plimsoll get the Secret locked/shut';
    await fleet.shows(cluster, { health: 'Unknown', plan: [{ waitingFor }] });
    await fleet.allowSecrets('locked');
    await touch(cluster);
    await labelled(cluster, ['4.16.3', '4', '4.16', '4.16.3']);
  });

  test('a hostile kubeconfig runs nothing and reads nothing', async ({ onTestFinished }) => {
    const { fleet } = world;
    const server = await reporting('4.16.3', onTestFinished);
    const [mark, file] = [join(fleet.plane.folder, 'ran'), fleet.plane.write('private', 'private-words')];
    const users = {
      exec: { apiVersion: 'client.authentication.k8s.io/v1', command: 'touch', args: [mark] },
      'auth-provider': { name: 'gcp', config: { 'cmd-path': 'touch', 'cmd-args': mark } },
      tokenFile: file,
      'client-key': file,
    };
    for (const [field, value] of Object.entries(users)) {
      const cluster = await add(field.toLowerCase(), kubeconfigOf(server, { user: { [field]: value } }));
      await fleet.shows(cluster, { message: expect.stringContaining(`is refused: its ${field} would`) });
    }
    expect([existsSync(mark), server.requests]).toEqual([false, []]);
    const published = await fleet.published();
    for (const text of [mark, file, 'private-words', server.token, server.url])
      expect(published).not.toContain(text);
  });
}
