// The ten rules on pods, beside more and more policies for other kinds.
import { readFileSync } from 'node:fs';
import { folderWith } from '../test/support/plimsoll.js';
import { compare, ms, table, takeSecondCore, target, whole } from './support/compare.js';
import { podSamples } from './support/pods.js';
import { startPlimsoll } from './support/servers.js';

const RULES = 'bench/rules/policy.yaml';

/** The same rules again, for a kind of its own. */
const forKind = (index) =>
  readFileSync(RULES, 'utf8')
    .replace('name: pods', `name: kind-${index}`)
    .replace("apiGroups: ['']", 'apiGroups: [example.com]')
    .replace('resources: [pods]', `resources: [kind${index}s]`);

const samples = podSamples();
const servers = [];
for (const count of [0, 10, 100, 1000]) {
  const others = Array.from({ length: count }, (_, index) => forKind(index)).join('---\n');
  servers.push({ count, samples, ...(await startPlimsoll([RULES, folderWith({ 'others.yaml': others })])) });
}

takeSecondCore();
const results = (await compare(servers, { rounds: 21, seconds: 1 })).map((it) => ({
  ...it,
  megabytes: it.peak(),
}));
await Promise.all(servers.map(({ stop }) => stop()));

const change = ({ rate }) => 100 * (rate / results[0].rate - 1);
table(
  ['Other policies', 'Reviews a second', 'Change', 'p99', 'Peak memory'],
  results.map((it) => [
    whole(it.count),
    whole(it.rate),
    `${change(it).toFixed(1)}%`,
    ms(it.p99),
    `${whole(it.megabytes)} MB`,
  ]),
);
target('1,000 other policies lower the rate by under 5%', change(results.at(-1)) > -5);
