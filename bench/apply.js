// What a writer waits: server-side applies of new pods through a real API server, one at a time.
import { Agent } from 'node:https';
import { startControlPlane } from '../test/support/control-plane.js';
import { serve } from '../test/support/plimsoll.js';
import { eventually } from '../test/support/processes.js';
import { median, ms, table } from './support/compare.js';
import { isGood, podOf } from './support/pods.js';

const [ROUNDS, APPLIES] = [3, 1000];

const plane = await startControlPlane({ flags: { 'allow-privileged': true } });
const agent = new Agent({ keepAlive: true });
let next = 0;

/** Gives the time if the pod is one that every policy admits. */
async function apply(isGuarded, index = next++) {
  const pod = { ...podOf(index), status: undefined };
  const started = performance.now();
  const { status, text } = await plane.api(
    `/api/v1/namespaces/default/pods/${pod.metadata.name}?fieldManager=bench`,
    {
      ...{ agent, method: 'PATCH', body: JSON.stringify(pod) },
      headers: { 'content-type': 'application/apply-patch+yaml' },
    },
  );
  const milliseconds = performance.now() - started;
  if (text.includes('denied') !== (isGuarded && !isGood(index)) || (isGood(index) && status !== 201))
    throw new Error(`wrong answer for pod ${index}: ${text}`);
  return isGood(index) ? [milliseconds] : [];
}

/** Each sets itself up, and gives the way to undo that. */
const SETUPS = {
  'No policy': () => () => {},
  'In-tree policy': async () => {
    await plane.must(['apply', '-f', 'bench/rules/native.yaml']);
    return () => plane.must(['delete', '-f', 'bench/rules/native.yaml']);
  },
  Plimsoll: async () => {
    const server = await serve(['--kubeconfig', plane.kubeconfig, '-p', 'bench/rules/policy.yaml']);
    return async () => {
      await server.stop();
      await plane.must(['delete', 'validatingwebhookconfigurations', '--all']);
    };
  },
};

const times = Object.fromEntries(Object.keys(SETUPS).map((name) => [name, []]));
try {
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, setUp] of Object.entries(SETUPS)) {
      const [undo, isGuarded] = [await setUp(), name !== 'No policy'];
      const series = async (count) => {
        const taken = [];
        for (let i = 0; i < count; i++) taken.push(...(await apply(isGuarded)));
        return taken;
      };
      await eventually(() => series(200));
      times[name].push(...(await series(APPLIES)));
      await undo();
    }
  }
} finally {
  agent.destroy();
  await plane.stop();
}

const p99 = (taken) => taken.toSorted((a, b) => a - b)[Math.floor(taken.length * 0.99)];
table(
  ['The ten rules in', 'p50', 'p99'],
  Object.entries(times).map(([name, taken]) => [name, ms(median(taken)), ms(p99(taken))]),
);
