// Hive and Kubermatic, with the webhook running and a second real API server as the remote cluster.
import { afterAll, beforeAll, describe } from 'vitest';
import { startControlPlane } from '../support/control-plane.js';
import { eventually } from '../support/processes.js';
import { example, startFleet } from './fleet.js';
import { hiveTests } from './hive.js';
import { kubermaticTests } from './kubermatic.js';

const world = {};

beforeAll(async () => {
  [world.fleet, world.remote] = await Promise.all([startFleet(), startControlPlane()]);
  // The controller is already running, so each system has to start when its CRD appears.
  const { plane } = world.fleet;
  await plane.installCrds('examples/crds');
  const dryRun = () =>
    plane.api('/apis/kubermatic.k8c.io/v1/clusters?dryRun=All', { body: example('kubermatic', {}) });
  await eventually(async () => (await dryRun()).body.metadata.finalizers !== undefined);
});

afterAll(() => Promise.all([world.fleet?.stop(), world.remote?.stop()]));

describe.concurrent('Hive', () => hiveTests(world));
describe.concurrent('Kubermatic', () => kubermaticTests(world));
