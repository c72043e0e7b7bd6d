// Each pack on its example cluster, with all five loaded: a creation for `/mutate`, and an update for `/validate`.
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { createEngine } from '../dist/index.js';
import { compare, ms, table, takeSecondCore, whole } from './support/compare.js';
import { sampleOf } from './support/pods.js';
import { startPlimsoll } from './support/servers.js';

const PACKS = ['foundationdb', 'vertica', 'arangodb', 'hive', 'kubermatic'];

const engine = createEngine();
const server = await startPlimsoll(['packs']);

const annotated = (object, revision) => ({
  ...object,
  metadata: { ...object.metadata, annotations: { ...object.metadata.annotations, revision: `${revision}` } },
});

const cases = PACKS.flatMap((pack) => {
  const written = parse(readFileSync(`examples/clusters/${pack}.yaml`, 'utf8'));
  const stored = engine.admit(written).object;
  const many = (make) => Array.from({ length: 200 }, (_, i) => make(i));
  const isPatched = stored !== written;
  return [
    {
      url: `${server.origin}/mutate`,
      samples: many((i) => ({ ...sampleOf(annotated(written, i), true), isPatched })),
    },
    { url: `${server.origin}/validate`, samples: many((i) => sampleOf(annotated(stored, i), true, stored)) },
  ];
});

takeSecondCore();
const results = await compare(cases, { rounds: 3, seconds: 2, warmUp: 3 });
const peak = server.peak();
await server.stop();

table(
  ['Pack', 'Mutations a second', 'p99', 'Validations a second', 'p99'],
  PACKS.map((pack, i) => [
    pack,
    ...results.slice(2 * i, 2 * i + 2).flatMap(({ rate, p99 }) => [whole(rate), ms(p99)]),
  ]),
);
console.log(`Peak memory: ${whole(peak)} MB`);
