// `plimsoll check` beside conftest: the ten rules on 1,000 pods, a YAML file each.
import { stringify } from 'yaml';
import { CLI, folderWith } from '../test/support/plimsoll.js';
import { run } from '../test/support/processes.js';
import { median, table, target, whole } from './support/compare.js';
import { isGood, podOf } from './support/pods.js';
import { peer } from './support/servers.js';

const indexes = Array.from({ length: 1000 }, (_, index) => index);
const folder = folderWith(
  Object.fromEntries(indexes.map((index) => [`${index}.yaml`, stringify(podOf(index))])),
);
const faulty = indexes.filter((index) => !isGood(index)).length;

const TOOLS = [
  {
    name: '`plimsoll check`',
    command: [process.execPath, [CLI, 'check', '-p', 'bench/rules/policy.yaml', '--output=json', folder]],
    denied: ({ summary }) => summary.denied,
  },
  {
    name: 'conftest',
    command: [peer('conftest'), ['test', '-p', 'bench/rules/pods.rego', '--output=json', folder]],
    denied: (files) => files.filter(({ failures }) => failures).length,
  },
];

const times = TOOLS.map(() => []);
for (let round = 0; round < 9; round++) {
  for (const [i, { name, command, denied }] of TOOLS.entries()) {
    const started = performance.now();
    const { stdout, stderr } = await run(...command);
    times[i].push(performance.now() - started);
    if (denied(JSON.parse(stdout)) !== faulty)
      throw new Error(`${name} did not deny ${faulty} pods: ${stderr}`);
  }
}

const medians = times.map(median);
table(
  ['Tool', 'Median time'],
  TOOLS.map(({ name }, i) => [name, `${whole(medians[i])} ms`]),
);
target('check is faster than conftest', medians[0] < medians[1]);
