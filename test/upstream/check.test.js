import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { filesAt, readFile } from '../../src/manifests/files.js';
import { uncovered } from '../check/argocd-diff.js';
import { check, objectsIn } from '../check/support.js';
import { startControlPlane } from '../support/control-plane.js';
import { plimsoll, serve } from '../support/plimsoll.js';
import { eventually } from '../support/processes.js';

const [SAMPLES, CRDS] = ['samples', 'crds'].map((name) => join(process.env.SHARED, 'upstream', name));

let plane, server;

beforeAll(async () => {
  plane = await startControlPlane();
  await plane.installCrds(CRDS);
  server = await serve(['--kubeconfig', plane.kubeconfig]);
  await eventually(async () => {
    const { stderr } = await plane.kubectl(['create', '--dry-run=server', '-f', 'examples/faulty/hive.yaml']);
    return stderr.includes('validate.plimsoll.dev');
  });
});

afterAll(() => Promise.all([server?.stop(), plane?.stop()]));

test.each(readdirSync(SAMPLES))(
  "%s's own samples pass, are stored as mutate prints them, and do not drift",
  async (pack) => {
    const samples = filesAt(join(SAMPLES, pack))
      .flatMap((file) => objectsIn(readFile(file)))
      .map((sample) => ({ ...sample, metadata: { ...sample.metadata, namespace: 'default' } }));
    const input = samples.map((sample) => JSON.stringify(sample)).join('\n');
    expect(await check(['-', '--crds', CRDS], { input })).toMatchObject({ code: 0, failures: [] });

    const { stdout: settings } = await plimsoll(['argocd']);
    const predicted = objectsIn((await plimsoll(['mutate', '--crds', CRDS], { input })).stdout);
    for (const [index, sample] of samples.entries()) {
      const stored = JSON.parse(
        await plane.must(['create', '--dry-run=server', '-o', 'json', '-f', '-'], sample),
      );
      const decided = ({ metadata: { labels, annotations, finalizers }, spec }) => ({
        labels,
        annotations,
        finalizers,
        spec,
      });
      expect(decided(predicted[index])).toEqual(decided(stored));
      // The API server drops a namespace from a cluster-scoped object, and a status from any new one.
      expect(
        uncovered(
          settings,
          { ...sample, status: null, metadata: { ...sample.metadata, namespace: null } },
          stored,
        ),
      ).toEqual([]);
    }
  },
);
