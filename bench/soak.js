// Ten minutes of good, bad, malformed and oversized reviews at once, under the chart's memory limit. `--minutes N` sets another length.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { bodyOf, EXTREME_POLICIES, EXTREMES, headOf, MIB, sendRaw } from '../test/support/extremes.js';
import { call } from '../test/support/https.js';
import { folderWith } from '../test/support/plimsoll.js';
import { median, ms, table, takeSecondCore, target, whole } from './support/compare.js';
import { startPlimsoll } from './support/servers.js';

const minutes = Number(parseArgs({ options: { minutes: { type: 'string', default: '10' } } }).values.minutes);
const CAP_MIB = 768;

const folder = folderWith({ 'policy.yaml': EXTREME_POLICIES });
const server = await startPlimsoll(['packs', 'bench/rules/policy.yaml', folder]);
execFileSync('prlimit', [`--pid=${server.child.pid}`, `--data=${CAP_MIB * MIB}`]);
takeSecondCore();

const posting =
  (body, path = '/validate') =>
  async () => {
    const { status, text } = await call(server.origin + path, { body });
    return `${status} ${text}`;
  };

async function flood() {
  const clients = await Promise.all(
    [0, 1, 2, 3].map(() => sendRaw(server.origin, headOf(40 * MIB), Buffer.alloc(30 * MIB))),
  );
  const answers = clients.map(({ received }) => received());
  for (const { socket } of clients) socket.destroy();
  return answers.join();
}

/** Fills the slow lane's heap and the bytes in flight at the same time. */
async function greedyInAFlood() {
  let answer;
  const judged = posting(EXTREMES.greedy())().then((text) => (answer = text));
  while (!answer) await Promise.race([judged, sleep(500)]).then(flood);
  return answer;
}

/** What is sent, and the answer that it must get. */
const ODDITIES = [
  ['not JSON', posting(bodyOf({}).slice(0, 200)), /^400 the body is not valid JSON/],
  ['not a review', posting('{"kind": 1}'), /^400 apiVersion must be/],
  ['the largest review', posting(EXTREMES.largest()), /^200 .*"allowed":true.*4 is above 3/],
  ['too large', posting(EXTREMES.tooLarge()), /^413 the body is larger/],
  ['too deep', posting(EXTREMES.tooDeep()), /^400 the body nests/],
  ['too many values', posting(EXTREMES.tooManyValues()), /^413 the body holds/],
  ['costly', posting(EXTREMES.costly()), /^200 .*"allowed":true/],
  ['too costly', posting(EXTREMES.tooCostly()), /^200 .*"allowed":false.*cost limit/],
  [
    'patch too large',
    posting(EXTREMES.patchTooLarge(), '/mutate'),
    /^200 .*"allowed":false.*more than 3 MiB/,
  ],
  ['too much in flight', flood, /503 .*arriving at once/s],
  ['runs on', posting(EXTREMES.endless()), /^504 /],
  ['takes too much memory', posting(EXTREMES.greedy()), /^413 judging|^504 /],
  ['takes too much memory, in a flood', greedyInAFlood, /^413 judging|^504 /],
  ['stalls', async () => (await sendRaw(server.origin, headOf(100), '{')).answer, /^HTTP\/1.1 408/],
].map(([name, send, expected]) => ({ name, send, expected, times: [] }));

// On a thread of its own, so that making the large bodies here does not count as the server's delay.
const steady = new Worker(new URL('support/steady-load.js', import.meta.url), {
  workerData: { url: server.url, minutes },
});
let isOver = false;
const ending = once(steady, 'message').finally(() => (isOver = true));

const memory = Array.from({ length: minutes }, () => []);
const started = performance.now();
const sampler = setInterval(
  () => memory[Math.floor((performance.now() - started) / 60_000)]?.push(server.resident()),
  250,
);
while (!isOver) {
  for (const { name, send, expected, times } of ODDITIES) {
    const sent = performance.now();
    const answer = await send().catch((error) => `${error.message}\n${server.lastWords()}`);
    times.push(performance.now() - sent);
    if (!expected.test(answer)) throw new Error(`wrong answer to "${name}": ${answer.slice(0, 5000)}`);
    await sleep(50);
  }
}
clearInterval(sampler);
const [perMinute] = await ending;
const peak = server.peak();
await server.stop();

table(
  ['Request', 'Count', 'Median time'],
  ODDITIES.map(({ name, times }) => [name, times.length, ms(median(times))]),
);
table(
  ['Minute', 'Ordinary reviews', 'p99', 'Slowest', 'Median memory'],
  perMinute.map(({ count, p99, slowest }, i) => [
    i + 1,
    whole(count),
    ms(p99),
    ms(slowest),
    `${whole(median(memory[i]))} MB`,
  ]),
);
const half = Math.ceil(minutes / 2);
const [early, late] = [memory.slice(0, half), memory.slice(-half)].map((samples) => median(samples.flat()));
target(
  `flat memory: ${whole(early)} MB in the first half, ${whole(late)} MB in the second`,
  late < 1.1 * early,
);
target(`a peak under ${CAP_MIB} MiB: ${whole(peak)} MB`, peak * 1e6 < CAP_MIB * MIB);
