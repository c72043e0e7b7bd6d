import { expect, test } from 'vitest';
import { policy, toYaml, widget } from '../support/engine.js';
import { folderWith, plimsoll } from '../support/plimsoll.js';

const POLICY = policy({
  mutations: [{ name: 'stamp', defaults: { spec: { tier: 'gold' } } }],
  validations: [{ name: 'small', field: 'spec.size', maximum: 3 }],
});

function run(cases, { args = [], files = { 'policy.json': POLICY }, file = 'a.test.yaml' } = {}) {
  const cwd = folderWith({ ...files, [file]: toYaml([{ base: widget({ size: 1 }), cases }]) });
  return plimsoll(['test', '.', ...args], { cwd });
}

const GOOD = { name: 'good', expect: { changes: { spec: { tier: 'gold' } } } };
const BIG = {
  name: 'big',
  new: { spec: { size: 4, tier: 'tin' } },
  expect: { denies: ['small'], unchanged: true },
};

test('cases pass against the policies beside them, or above them', async () => {
  for (const file of ['a.test.yaml', 'tests/a.test.yaml']) {
    expect(await run([GOOD, BIG], { file })).toEqual({
      code: 0,
      stdout: '2 passed, 0 failed; 2 of 2 rules covered\n',
      stderr: '',
    });
  }
});

test('a failure shows where the case is, and the difference', async () => {
  const { code, stdout } = await run([
    { ...BIG, expect: { denies: ['large'], changes: { spec: { tier: 'gold' } } } },
    GOOD,
  ]);
  expect(code).toBe(1);
  expect(stdout.split('\n')).toEqual([
    'FAIL a.test.yaml:10: big',
    '  the denials differ',
    '    - large',
    '    + spec.size: 4 is above 3; use at most 3 (test/small)',
    '  the mutated object differs',
    '    - spec.tier: "gold"',
    '    + spec.tier: "tin"',
    '1 passed, 1 failed; 2 of 2 rules covered',
    '',
  ]);
});

test.each([
  [{ ...BIG, expect: {} }, 'expected the write to be allowed'],
  [{ ...GOOD, expect: { field: 'spec.size' } }, 'expected a denial'],
  [{ ...GOOD, expect: { warns: 'spec.size' } }, 'the warnings differ'],
  [{ ...GOOD, expect: { absent: ['/spec/tier'] } }, '+ spec.tier: "gold"'],
  [{ ...GOOD, expect: { set: { '/spec/size': 2 } } }, '- spec.size: 2'],
  [{ ...GOOD, expect: { finalizers: { 'a.io/b': true } } }, '- metadata.finalizers: "a.io/b"'],
])('%j fails', async (testCase, line) => {
  expect(await run([testCase])).toMatchObject({ code: 1, stdout: expect.stringContaining(line) });
});

test('a denial that comes from a broken rule does not count', async () => {
  const files = {
    'policy.json': policy({ validations: [{ name: 'small', expression: 'object.spec.sise < 4' }] }),
  };
  expect(await run([BIG], { files })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('a rule could not be evaluated'),
  });
});

test('a mutation that is not idempotent fails, whatever the case expects', async () => {
  const native = (kind, spec) => ({
    apiVersion: 'admissionregistration.k8s.io/v1beta1',
    kind,
    metadata: { name: 'grow' },
    spec,
  });
  const expression = "[JSONPatch{op: 'replace', path: '/spec/size', value: object.spec.size + 1}]";
  const files = {
    'policy.json': native('MutatingAdmissionPolicy', {
      matchConstraints: POLICY.spec.matchConstraints,
      reinvocationPolicy: 'Never',
      mutations: [{ patchType: 'JSONPatch', jsonPatch: { expression } }],
    }),
    'binding.json': native('MutatingAdmissionPolicyBinding', { policyName: 'grow' }),
  };
  const { code, stdout } = await run([{ name: 'any', expect: {} }], { files });
  expect(stdout).toContain('mutating the result changes it again\n    - spec.size: 2\n    + spec.size: 3');
  expect(code).toBe(1);
});

test('rules that no case made fail are reported, and fail the run on request', async () => {
  const stdout = expect.stringContaining('not covered: test/small: no case made it fail');
  expect(await run([GOOD])).toMatchObject({ code: 0, stdout });
  expect(await run([GOOD], { args: ['--require-coverage'] })).toMatchObject({ code: 1, stdout });
});

test.each([
  ['no test file', [GOOD], { file: 'cases.yaml' }, 'no *.test.yaml file was found'],
  ['no case', [], {}, 'a.test.yaml:9:1: cases: must not have fewer than 1 items'],
  ['no policy for the kind', [GOOD], { files: {} }, 'no policy that is loaded is for the kind'],
  ['a slip in a key', [{ ...GOOD, expect: { alowed: false } }], {}, "did you mean 'allowed'?"],
])('a run with %s cannot pass', async (_, cases, options, message) => {
  expect(await run(cases, options)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
