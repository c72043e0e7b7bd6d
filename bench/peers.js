// Plimsoll beside OPA, Pepr and a server with no rules. `--chart` draws the result for the docs.
import { writeFileSync } from 'node:fs';
import { barChart } from './support/chart.js';
import { compare, ms, table, takeSecondCore, target, whole } from './support/compare.js';
import { podSamples } from './support/pods.js';
import { startFloor, startOpa, startPepr, startPlimsoll } from './support/servers.js';

const samples = podSamples();
const servers = [
  {
    name: 'node:https, no rules',
    ...(await startFloor()),
    samples: samples.map((it) => ({ ...it, allowed: true })),
  },
  { name: 'Plimsoll, Policy', ...(await startPlimsoll(['bench/rules/policy.yaml'])), samples },
  { name: 'Plimsoll, native policy', ...(await startPlimsoll(['bench/rules/native.yaml'])), samples },
  { name: 'OPA 1.17', ...(await startOpa()), samples },
  { name: 'Pepr 1.1.4', ...(await startPepr()), samples },
];

takeSecondCore();
const results = (await compare(servers, { rounds: 9 })).map((it) => ({ ...it, megabytes: it.peak() }));
await Promise.all(servers.map(({ stop }) => stop()));

const [, plimsoll, , opa, pepr] = results;
console.log(`Ten rules on a review of ${(samples[0].body.length / 1000).toFixed(1)} kB\n`);
table(
  ['Server', 'Reviews a second', 'Against OPA', 'p50', 'p99', 'Peak memory'],
  results.map(({ name, rate, p50, p99, megabytes }) => [
    ...[name, whole(rate), (rate / opa.rate).toFixed(2)],
    ...[ms(p50), ms(p99), `${whole(megabytes)} MB`],
  ]),
);
for (const { name, rate, p99 } of [opa, pepr]) {
  target(`4 times the rate of ${name}: ${(plimsoll.rate / rate).toFixed(2)}`, plimsoll.rate >= 4 * rate);
  target(`a lower p99 than ${name}`, plimsoll.p99 < p99);
}
target('under 128 MB', plimsoll.megabytes < 128);

if (process.argv.includes('--chart')) {
  const bars = results.map(({ name, rate }) => ({
    label: name,
    value: rate,
    isOurs: name.startsWith('Plimsoll'),
  }));
  writeFileSync('docs/images/throughput.svg', barChart('Reviews a second on one core, ten rules', bars));
}
