// The health scripts as `plimsoll argocd` prints them, in a real Lua 5.1.
import { beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { mergePatch } from '../../src/json/merge.js';
import { plimsoll } from '../support/plimsoll.js';
import { run } from '../support/processes.js';
import { program } from '../support/programs.js';
import { KINDS } from './health-cases.js';

const PREFIX = 'resource.customizations.health.';

let settings;

beforeAll(async () => {
  settings = parse((await plimsoll(['argocd'])).stdout).data;
});

function toLua(value) {
  if (typeof value === 'string') return `"${[...Buffer.from(value)].map((byte) => `\\${byte}`).join('')}"`;
  if (typeof value !== 'object') return String(value);
  if (Array.isArray(value)) return `{${value.map(toLua).join()}}`;
  return `{${Object.entries(value)
    .map(([key, item]) => `[${toLua(key)}]=${toLua(item)}`)
    .join()}}`;
}

const runScript = (script, object) =>
  run(program('lua'), ['test/systems/sandbox.lua'], { input: `return ${toLua(script)}, ${toLua(object)}` });

const keyOf = ({ apiVersion, kind }) => `${PREFIX}${apiVersion.split('/')[0]}_${kind}`;

test('there is a script for each of the six kinds, and none asks for more libraries', () => {
  const keys = Object.keys(settings).filter((key) => key.startsWith(PREFIX) || key.includes('useOpenLibs'));
  expect(keys).toEqual(KINDS.map(({ healthy }) => keyOf(healthy)).sort());
});

test.each(['string.len("a")', '("a"):len()', 'math.max(1)', 'io.read()'])(
  'the sandbox has no %s',
  async (call) => {
    expect((await runScript(`local _ = ${call}; return { status = "Healthy" }`, {})).code).toBe(1);
    expect((await runScript('return { status = "Healthy" }', {})).code).toBe(0);
  },
);

describe.each(KINDS)('$healthy.kind', ({ healthy, cases }) => {
  test.each([
    ['healthy', 'Healthy', {}],
    ['with no status', 'Progressing', { status: null }],
    ['with only a name', 'Progressing', { status: null, spec: null, metadata: { annotations: null } }],
    ...cases,
  ])('%s is %s', async (_, expected, change, message = '') => {
    const object = [{ metadata: { generation: 2 } }, change].reduce(
      (all, it) => mergePatch(all, it),
      healthy,
    );
    const { stdout, stderr } = await runScript(settings[keyOf(object)], object);
    expect([stderr, ...stdout.split('\n')]).toEqual(['', expected, expect.stringContaining(message)]);
  });
});
