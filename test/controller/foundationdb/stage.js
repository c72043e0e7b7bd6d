// For the file that imports it: a real API server and StatefulSet controller, and the built webhook.
import { afterAll, beforeAll, expect } from 'vitest';
import { startControlPlane } from '../../support/control-plane.js';
import { serve } from '../../support/plimsoll.js';
import { patiently, startController, STATE_CRD } from './harness.js';

export const NEW =
  'configure new double ssd-2 usable_regions=1 logs=3 resolvers=1 log_routers=-1 remote_logs=-1 proxies=3 regions=[]';
export const SHRUNK = 'locality_instance_id:storage-4 locality_instance_id:storage-3';

export let plane;
let webhook;
const running = [];
export const kept = (it) => (running.push(it), it);

/** A controller for one namespace, with a Lease of its own. */
export const controllerFor = (namespace, args = [], env) =>
  kept(
    startController(
      plane,
      ['-n', namespace, '--lease', namespace, '--manage-namespace', namespace, ...args],
      env,
    ),
  );

export const admitted = (orders, ...args) =>
  patiently(async () => expect(await orders.kubectl(...args)).toMatchObject({ code: 0 }));
export const refusal = async (orders, ...args) => {
  const { code, stderr } = await orders.kubectl(...args);
  expect(code, args.join(' ')).toBe(1);
  return stderr;
};

export const SCALE = ['scale', 'statefulset/orders-storage', '--replicas=3'];
export const DELETE_CLAIMS = [
  'delete',
  'pvc',
  'data-orders-storage-3',
  'data-orders-storage-4',
  '--ignore-not-found',
];

beforeAll(async () => {
  plane = await startControlPlane({ controllers: ['statefulset', 'garbagecollector', 'pvc-protection'] });
  await plane.installCrds('examples/crds/foundationdb.yaml', STATE_CRD);
  webhook = await serve(['--kubeconfig', plane.kubeconfig, '--policies', 'foundationdb']);
});

afterAll(async () => {
  await Promise.all([...running, webhook].map((it) => it?.stop()));
  await plane?.stop();
});
