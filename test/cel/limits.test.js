import { describe, expect, test } from 'vitest';
import { parseJson } from '../../src/json/codec.js';
import { bound } from '../differential/documents.js';
import { compile, decide, widget } from '../support/engine.js';

const policyWith = (...validations) => compile(...bound('test', { validations }));

/** Why a widget is denied, without the words around it. */
const denialsOf = (set, spec) =>
  decide(set, widget(spec)).denials.map((line) =>
    line.replace(/^.*(?:resulted in error|denied request): /s, ''),
  );

const outcomeOf = (expression, spec) => denialsOf(policyWith({ expression }), spec)[0] ?? 'passes';

describe('the cost budget', () => {
  const SPENT = 'operation cancelled: actual cost limit exceeded';

  test.each([
    'lists.range(1000).all(a, lists.range(1000).all(b, a + b >= 0))',
    'lists.range(1000).all(a, lists.range(1000).all(b, a + b >= 0)) || true',
    'lists.range(9223372036854775807).size() > 0',
    `['a']${'.map(s, s + s)'.repeat(40)}.size() > 0`,
    `[[1]]${'.map(l, l + l)'.repeat(40)}.size() > 0`,
    `'a'${".replace('a', 'aaaaaaaaaa')".repeat(12)} != ''`,
    'lists.range(100000).distinct().size() > 0',
    "sign(quantity('1e999999999').add(1)) > 0",
  ])('stops %s', (expression) => expect(outcomeOf(expression)).toBe(SPENT));

  test('leaves room for honest work on a large object', () => {
    const items = Array.from({ length: 20_000 }, (_, index) => ({ name: `item-${index}` }));
    expect(outcomeOf("object.spec.items.all(i, i.name.matches('^item-[0-9]+$'))", { items })).toBe('passes');
  });

  test('is shared by the rules of a policy, and new for each request', () => {
    const costly = { expression: 'lists.range(900000).size() > 0' };
    const set = policyWith(...Array(11).fill(costly));
    expect([denialsOf(set), denialsOf(set)]).toEqual([[], []]);
    expect(denialsOf(policyWith(...Array(12).fill(costly)))).toEqual([
      'validation failed due to running out of cost budget, no further validation rules will be run',
    ]);
  });
});

describe('regular expressions are RE2', () => {
  test('a pattern that would make a backtracking engine run for years just fails to match', () => {
    expect(outcomeOf("!object.spec.text.matches('^(a+)+$')", { text: `${'a'.repeat(5000)}!` })).toBe(
      'passes',
    );
  });

  test.each(['(?=a)', '(?<!a)b', '(a)\\1'])(
    '%s is refused on load, and fails when it comes from the object',
    (pattern) => {
      expect(() => policyWith({ expression: `'a'.matches(r'${pattern}')` })).toThrow('error parsing regexp');
      expect(outcomeOf("'a'.matches(object.spec.pattern)", { pattern })).toContain('error parsing regexp');
    },
  );
});

describe('integers are exact to 64 bits', () => {
  const spec = parseJson('{"big": 9007199254740993, "most": 9223372036854775807}');

  test('in comparisons and messages', () => {
    const set = policyWith({
      expression: 'object.spec.big == 9007199254740992',
      messageExpression: "'%d and %s'.format([object.spec.big + 2, object.spec.most])",
    });
    expect(denialsOf(set, spec)).toEqual(['9007199254740995 and 9223372036854775807']);
  });

  test('and overflow beyond', () =>
    expect(outcomeOf('object.spec.most + 1 > 0', spec)).toBe('integer overflow'));
});

describe('a fault is reported on load', () => {
  const loading = (expression) => () =>
    compile(`apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: test}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
  validations:
    - expression: |
        true &&
        ${expression}
`);

  test.each([
    ['object.spec.size > > 1', 28, "'>'"],
    ['objcet.spec.size > 1', 9, "unknown variable 'objcet'; did you mean 'object'?"],
    ["object.kind.startWith('P')", 21, "unknown function 'startWith'; did you mean 'startsWith'?"],
    ["request.operaton == 'CREATE'", 17, "unknown field 'operaton'; did you mean 'operation'?"],
    ['size(1) > 0', 9, "no overload of 'size' fits (int)"],
    ["'%d'.format([]) != ''", 14, 'format() needs 1 in its list'],
    ["authorizer.group('').resource('pods').check('get').allowed()", 9, 'only the API server can answer it'],
    ["authorizer.requestResource.check('get').allowed()", 9, "'authorizer' is not available"],
  ])('%s', (expression, column, cause) => {
    expect(loading(expression)).toThrow(`policy.yaml:10:${column}: spec.validations[0].expression: `);
    expect(loading(expression)).toThrow(cause);
  });
});
