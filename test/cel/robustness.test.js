import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { metered } from '../../src/cel/cost.js';
import { withFunctions } from '../../src/cel/environment.js';
import { CompileError, EvaluationError } from '../../src/cel/errors.js';
import { KUBERNETES_FUNCTIONS, PATCH_FUNCTIONS } from '../../src/cel/library/index.js';
import { MAX_EXPRESSION_LENGTH } from '../../src/cel/parser.js';
import { compile } from '../../src/cel/program.js';
import { DYN } from '../../src/cel/types.js';
import { LANGUAGE, SPEC } from '../differential/cases/expressions.js';
import { EXTENDED_LISTS, LIBRARIES } from '../differential/cases/libraries.js';

const ENVIRONMENT = {
  functions: withFunctions(KUBERNETES_FUNCTIONS, PATCH_FUNCTIONS),
  variables: new Map([['object', { type: DYN, read: () => ({ spec: SPEC }) }]]),
  patchTypes: true,
  uniformLiterals: true,
};

/** How far an expression got. Any error but CEL's own two is thrown, and a hang fails by the test's timeout. */
function fateOf(source) {
  try {
    metered(compile(source, ENVIRONMENT).run, null, { remaining: Infinity });
    return 'ran';
  } catch (error) {
    if (error instanceof EvaluationError) return 'failed';
    if (!(error instanceof CompileError)) throw error;
    expect(error.offset).toBeGreaterThanOrEqual(0);
    expect(error.offset).toBeLessThanOrEqual(source.length);
    return 'refused';
  }
}

function fatesOf(sources, numRuns) {
  const fates = new Set();
  fc.assert(
    fc.property(sources, (source) => void fates.add(fateOf(source))),
    { seed: 2, numRuns },
  );
  return [...fates].sort();
}

const VALID = [...Object.values({ ...LANGUAGE, cost: [], ...LIBRARIES }).flat(), ...EXTENDED_LISTS];
const tokensOf = (source) => source.match(/\w+|'[^']*'|\S/g);
const token = fc.constantFrom(
  ...new Set(VALID.flatMap(tokensOf)),
  '"""',
  "r'",
  '\\',
  '//',
  '\n',
  '`',
  '\ud800',
);

const OPERANDS = [
  ...Object.keys(SPEC).map((key) => `object.spec.${key}`),
  ...[
    '0',
    '-1',
    '9223372036854775807',
    '-9223372036854775808',
    '18446744073709551615u',
    '1e308',
    '0.0 / 0.0',
  ],
  ...[
    "''",
    "'%s%.999f'",
    "'1e999999999'",
    "'😀'",
    "'UTC'",
    "'99999999999:0'",
    "b'\\xff'",
    'null',
    'int',
    '{1: 2}',
  ],
  ...['optional.none()', "quantity('1Ei')", "ip('::')", "cidr('::/0')", "url('/')", "semver('1.0.0')"],
  ...['timestamp(0)', "duration('-1ns')", 'format.uri()', 'Object{a: 1}', "JSONPatch{op: 'add'}"],
];

function callOf({ name, isMethod, params }, operands) {
  const args = params.map((_, index) => `dyn(${operands[index]})`);
  if (isMethod) return `${args[0]}.${name}(${args.slice(1).join()})`;
  if (name === '@in') return args.join(' in ');
  return name.includes('_') ? name.replace(/_/g, () => args.shift()) : `${name}(${args.join()})`;
}

describe('nothing crashes or hangs', () => {
  test('on arbitrary text', () => {
    expect(fatesOf(fc.oneof(fc.string(), fc.string({ unit: 'binary' })), 3000)).toContain('refused');
  });

  test('on tokens in any order', () => {
    expect(
      fatesOf(
        fc.array(token).map((tokens) => tokens.join(' ')),
        3000,
      ),
    ).toContain('refused');
  });

  test('on valid expressions with a token added, changed or lost', () => {
    const damaged = fc
      .tuple(fc.constantFrom(...VALID).map(tokensOf), fc.nat(), fc.nat(1), fc.array(token, { maxLength: 1 }))
      .map(([tokens, at, lost, added]) => tokens.toSpliced(at % tokens.length, lost, ...added).join(''));
    expect(fatesOf(damaged, 5000)).toEqual(['failed', 'ran', 'refused']);
  });

  test('on any function with any arguments', () => {
    const overloads = fc.constantFrom(...[...ENVIRONMENT.functions.values()].flat());
    const operands = fc.array(fc.constantFrom(...OPERANDS), { minLength: 4, maxLength: 4 });
    const calls = fc.tuple(overloads, operands).map((call) => callOf(...call));
    expect(fatesOf(calls, 15_000)).toEqual(['failed', 'ran']);
  });

  const opened = ['(', '[', '{1:', 'dyn(', 'Object{a:', 'true?1:', '[1].all(x,'];
  const chained = ['.a', '[0]', '+1', '.size()', '.map(x,x)', '==1'];
  test.each([...opened.map((piece) => ['', piece]), ...chained.map((piece) => ['object', piece])])(
    'on %s%s repeated up to the limit of length',
    (start, piece) => {
      const count = Math.floor((MAX_EXPRESSION_LENGTH - start.length) / piece.length);
      expect(fateOf(start + piece.repeat(count))).toBe('refused');
    },
  );

  test.each([
    ['negations', `${'!'.repeat(90_000)}true`],
    ['alternatives', `${'false||'.repeat(14_000)}true`],
    ['items', `[${'[],'.repeat(30_000)}]`],
    ['types that double at each step', `[1]${'.map(x,{x:x})'.repeat(60)}`],
    ['values that double at each step', `[dyn(1)]${'.map(x,dyn([x,x]))'.repeat(60)}.map(x, x == x)`],
  ])('on a long run of %s', (_, source) => {
    expect(fateOf(source)).toMatch(/ran|failed|refused/);
  });
});
