import fc from 'fast-check';
import jsonpatch from 'jsonpatch';
import { expect, test } from 'vitest';
import { diff, toJsonPatch } from '../../src/json/diff.js';
import { compile, decide, policy, widget } from '../support/engine.js';

const RUNS = { seed: 20261225, numRuns: 400 };

// Few keys, so that the mutations meet the object and each other.
const key = fc.constantFrom('a', 'b', 'c', 'a/b', '~', '0');
const { json, map } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, 0, 1, '', 'x'),
    fc.array(tie('json'), { maxLength: 3 }),
    tie('map'),
  ),
  map: fc.dictionary(key, tie('json'), { maxKeys: 3, noNullPrototype: true }),
}));
const pointer = fc
  .array(fc.constantFrom('a', 'b', 'a~1b', '0', '-'), { minLength: 1, maxLength: 3 })
  .map((steps) => `/spec/${steps.join('/')}`);
const operation = fc.record({
  op: fc.constantFrom('add', 'remove', 'replace', 'move', 'copy', 'test'),
  path: pointer,
  from: pointer,
  value: json,
});
const labels = fc.dictionary(fc.constantFrom('a', 'b'), fc.constantFrom('x', 'y'), { noNullPrototype: true });
const mutation = fc.oneof(
  fc.record({ defaults: fc.record({ spec: map }) }),
  fc.record({ jsonPatch: fc.array(operation, { maxLength: 3 }) }),
  fc.record({ labels }),
  fc.constant({ labels: { a: null, b: '${size(object.spec)}' } }),
  fc.record({ finalizers: fc.subarray(['a.io/1', 'a.io/2']) }),
);
const policies = fc
  .array(mutation, { minLength: 1, maxLength: 4 })
  .map((rules) => rules.map((rule, i) => policy({ mutations: [{ name: 'rule', ...rule }] }, `policy-${i}`)));
const object = fc.tuple(map, fc.record({ labels }, { requiredKeys: [] })).map((parts) => widget(...parts));

const plain = (value) => JSON.parse(JSON.stringify(value));
const patched = (input, changes) => jsonpatch.apply_patch(plain(input), toJsonPatch(changes));

test("the patch, applied by another implementation, gives the engine's object, and the input is left alone", () => {
  let changed = 0;
  fc.assert(
    fc.property(policies, object, (documents, input) => {
      const copy = plain(input);
      const decision = decide(compile(...plain(documents)), input);
      expect(patched(input, decision.changes)).toEqual(decision.object);
      expect(input).toEqual(copy);
      changed += Number(decision.changes.length > 0);
    }),
    RUNS,
  );
  expect(changed).toBeGreaterThan(RUNS.numRuns / 2);
});

test('mutating twice equals mutating once, in any order of loading', () => {
  fc.assert(
    fc.property(policies, object, (documents, input) => {
      const once = decide(compile(...plain(documents)), input);
      const reversed = compile(...plain(documents).reverse());
      expect(decide(reversed, input).object).toEqual(once.object);
      if (once.allowed) expect(decide(reversed, once.object).changes).toEqual([]);
    }),
    RUNS,
  );
});

test('the difference of any two documents turns the one into the other', () => {
  fc.assert(
    fc.property(map, map, (before, after) => {
      expect(patched(before, diff(before, after))).toEqual(after);
    }),
    { ...RUNS, numRuns: 2000 },
  );
});
