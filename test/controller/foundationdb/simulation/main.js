// Usage: node main.js FIRST_SEED COUNT. With a count of 1 it prints each pass of that run.
import { simulate } from './run.js';

const [first, count] = process.argv.slice(2).map(Number);

function trace(event, steps) {
  if (!steps) return console.error('fault:', event);
  const states = event.members.map(({ entry }) =>
    [entry.id, entry.removal?.cause, ...Object.keys(entry.since)].filter(Boolean).join(':'),
  );
  console.error(event.flaw ?? '', states.join(' '), event.status?.exclusions);
  for (const { action, members = [], waitingFor = '' } of steps)
    console.error('   ', action, members.join(), waitingFor);
}

const tally = { runs: 0, safe: 0, failures: [] };
for (let seed = first; seed < first + count; seed++, tally.runs++) {
  try {
    simulate(seed, tally, count === 1 ? trace : undefined);
  } catch (error) {
    tally.failures.push(`seed ${seed}: ${error.message}`);
  }
}
console.log(JSON.stringify(tally));
