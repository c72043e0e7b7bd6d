// To see one run pass by pass: node test/controller/foundationdb/simulation/main.js SEED 1
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../../support/processes.js';

const MAIN = join(import.meta.dirname, 'simulation/main.js');

/** Fewer collections save a tenth of the time. */
const ROOMY_HEAP = '--max-semi-space-size=64';

test(
  'over 10,000 layouts and fault sequences, the planner is safe and converges',
  { timeout: 600_000 },
  async () => {
    const halves = await Promise.all(
      ['1', '5001'].map((first) => run(process.execPath, [ROOMY_HEAP, MAIN, first, '5000'])),
    );
    for (const { stdout, stderr } of halves) {
      expect(stderr).toBe('');
      const tally = JSON.parse(stdout);
      expect(tally).toMatchObject({ runs: 5000, failures: [] });
      // The checks had something to check.
      for (const event of [
        'safe',
        'Exclude',
        'ConfirmExclusion',
        'ChangeCoordinators',
        'Include',
        'CreateDatabase',
      ]) {
        expect(tally[event], event).toBeGreaterThan(1000);
      }
    }
  },
);
