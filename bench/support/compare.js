import { execFileSync } from 'node:child_process';
import { load } from './load.js';

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** The servers have the first core. */
export const takeSecondCore = () => execFileSync('taskset', ['--all-tasks', '-pc', '1', String(process.pid)]);

/**
 * Warms each case up, then gives them turns, so that a slow spell of the machine falls on all alike.
 * Each gets the median of its turns.
 */
export async function compare(cases, { rounds = 5, seconds = 3, warmUp = 5, connections } = {}) {
  for (const { url, samples } of cases) await load(url, samples, { seconds: warmUp, connections });
  const turns = cases.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, { url, samples }] of cases.entries())
      turns[i].push(await load(url, samples, { seconds, connections }));
  }
  return cases.map((given, i) => {
    const [rate, p50, p99] = ['rate', 'p50', 'p99'].map((key) => median(turns[i].map((turn) => turn[key])));
    return { ...given, rate, p50, p99 };
  });
}

export const whole = (number) => Math.round(number).toLocaleString('en');
export const ms = (number) => `${number.toFixed(number < 1 ? 2 : 1)} ms`;

export function table(head, rows) {
  for (const row of [head, head.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`);
  console.log();
}

export function target(words, isMet) {
  console.log(`${isMet ? 'met' : 'MISSED'}: ${words}`);
  if (!isMet) process.exitCode = 1;
}
