import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseJson, stringifyJson } from '../../src/json/codec.js';
import { filesAt } from '../../src/manifests/files.js';
import { readManifests } from '../../src/manifests/read.js';
import { startControlPlane } from '../support/control-plane.js';
import { folderWith } from '../support/plimsoll.js';
import { ACCEPTED, FOLDER, REFUSED, WRONGLY_CASED } from './dialect.js';

let plane;

beforeAll(async () => {
  plane = await startControlPlane();
  const crd = readFileSync('examples/crds/hive.yaml', 'utf8')
    .replaceAll('hive.openshift.io', 'example.com')
    .replaceAll('clusterdeployments', 'widgets')
    .replaceAll('ClusterDeployment', 'Widget');
  await plane.installCrds(plane.write('crd.yaml', crd));
});

afterAll(() => plane?.stop());

const essence = ({ kind, metadata: { name, labels }, spec = null, data = null }) =>
  parseJson(stringifyJson({ kind, name, labels: labels ?? null, spec, data }));

/** What the API server would store of a file or a folder; undefined if it or kubectl refuses. */
async function byKubectl(path) {
  const flags = ['--server-side', '--dry-run=server', '--output=json', '--recursive'];
  const { code, stdout } = await plane.kubectl(['apply', ...flags, '-f', path]);
  if (code !== 0) return undefined;
  const stored = parseJson(stdout);
  return (stored.items ?? [stored]).map(essence);
}

function byPlimsoll(path) {
  const readings = filesAt(path).flatMap((file) => [...readManifests(file, readFileSync(file))]);
  const objects = readings.filter(({ type }) => type === 'object');
  const isRefused = objects.length === 0 || readings.some(({ type }) => type === 'error');
  return isRefused ? undefined : objects.map(({ manifest }) => essence(manifest.value));
}

const saved = (content) => join(folderWith({ 'file.yaml': content }), 'file.yaml');

test.concurrent.for(Object.keys(ACCEPTED))('both read %s alike', async (name, { expect }) => {
  const path = saved(ACCEPTED[name]);
  const stored = await byKubectl(path);
  expect(stored).toBeDefined();
  expect(byPlimsoll(path)).toEqual(stored);
});

test.concurrent.for(Object.keys(REFUSED))('both refuse %s', async (name, { expect }) => {
  const path = saved(REFUSED[name]);
  expect([await byKubectl(path), byPlimsoll(path)]).toEqual([undefined, undefined]);
});

test('both take the same files from a folder', async () => {
  const folder = folderWith(FOLDER);
  expect(byPlimsoll(folder)).toHaveLength(5);
  expect(byPlimsoll(folder)).toEqual(await byKubectl(folder));
});

test('a wrongly cased field is kept as written, since only the API server knows the schema', async () => {
  const path = saved(WRONGLY_CASED);
  expect(await byKubectl(path)).toBeUndefined();
  expect(byPlimsoll(path)).toMatchObject([{ data: null }]);
});
