// Vertica and ArangoDB on a real API server, with the real StatefulSet controller.
import { afterAll, beforeAll, describe } from 'vitest';
import { arangodbTests } from './arangodb.js';
import { startFleet } from './fleet.js';
import { togetherTests } from './together.js';
import { verticaTests } from './vertica.js';

const world = {};

beforeAll(async () => {
  // Without the webhook until the last test, since the controller must also cope with what it would refuse.
  world.fleet = await startFleet({ crds: ['examples/crds'], controllers: ['statefulset'], webhook: false });
});

afterAll(() => world.fleet?.stop());

describe.concurrent('Vertica', () => verticaTests(world));
describe.concurrent('ArangoDB', () => arangodbTests(world));
describe('together', () => togetherTests(world));
