import { expect, test } from 'vitest';
import { plimsoll } from '../support/plimsoll.js';
import { run } from '../support/processes.js';

test.each(['policies', 'examples/policies'])(
  'every rule in %s has a passing case on each side',
  async (path) => {
    const { stdout, stderr, code } = await plimsoll(['test', '--require-coverage', path]);
    expect(stdout + stderr).toMatch(/^\d+ passed, 0 failed; (\d+) of \1 rules covered\n$/);
    expect(code).toBe(0);
  },
);

test('the rule reference and the schemas are current', async () => {
  expect(await run(process.execPath, ['scripts/generate.js', '--check'])).toMatchObject({
    code: 0,
    stderr: '',
  });
});
