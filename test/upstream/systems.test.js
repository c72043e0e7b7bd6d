// The controller's writes, and the fields that it reads, against the operators' own CRDs.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { eventually } from '../support/processes.js';
import { deployment } from '../systems/arangodb.js';
import { arangoMember, memberStatus, template } from '../systems/arangodb-objects.js';
import { example, kubeconfigOf, startFleet } from '../systems/fleet.js';
import { addDeployment, CLUSTER_VERSIONS, clusterVersion } from '../systems/hive.js';
import { addCluster } from '../systems/kubermatic.js';

const CRDS = ['clusterdeployments', 'kubermatic-clusters', 'arangodeployments', 'arangomembers'];

let fleet;

beforeAll(async () => {
  const crds = CRDS.map((name) => join(process.env.SHARED, 'upstream/crds', `${name}.yaml`));
  fleet = await startFleet({ crds, webhook: false });
});

afterAll(() => fleet?.stop());

test('Hive gets its version label', async () => {
  await fleet.plane.installCrds(fleet.plane.write('crd.json', CLUSTER_VERSIONS));
  await fleet.create(clusterVersion('4.16.3'));
  const cluster = await addDeployment(fleet, 'one', kubeconfigOf(fleet.plane));
  await fleet.shows(cluster, { health: 'Healthy', plan: [] });
  expect((await fleet.get(cluster)).metadata.labels).toEqual({ 'hive.openshift.io/version': '4.16.3' });
});

test('Kubermatic gets its node finalizer, and its release', async () => {
  // The CRD requires these, and no webhook runs here to fill them in.
  const spec = { cloud: { providerName: 'hetzner' }, clusterNetwork: { dnsDomain: 'cluster.local' } };
  const started = await addCluster(fleet, 'started', kubeconfigOf(fleet.plane), { spec });
  await fleet.shows(started, { health: 'Healthy', version: '1.34.2', plan: [] });
  expect((await fleet.get(started)).metadata.finalizers).toEqual(['kubermatic.k8c.io/delete-nodes']);
  const finalizers = ['kubermatic.k8c.io/cleanup-etcdbackupconfigs'];
  const unstarted = await fleet.create(example('kubermatic', { metadata: { finalizers }, spec }));
  await fleet.remove(unstarted);
  await eventually(async () => !(await fleet.exists(unstarted)));
});

test('ArangoDB shows a rotation', async () => {
  await fleet.create(
    arangoMember(
      'one-agent-a',
      template((_, server) => (server.image = 'new')),
    ),
  );
  const cluster = await fleet.create(deployment('one', { agents: [memberStatus('AGNT-a')] }));
  await fleet.shows(cluster, { members: [{ details: { rotation: 'graceful' } }] });
});
