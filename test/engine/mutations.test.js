import { describe, expect, test } from 'vitest';
import { compile, decide, policy, widget } from '../support/engine.js';

const mutating = (rule, name) => policy({ mutations: [{ name: 'rule', ...rule }] }, name);
const mutated = (rule, object) => decide(compile(mutating(rule)), object).object;

describe('verbs', () => {
  test.each([
    [{ defaults: { spec: { a: { b: 1 } } } }, {}, { a: { b: 1 } }],
    [
      { defaults: { spec: { a: 1, b: 1, c: 1, d: 1 } } },
      { a: 0, b: '', c: false, d: null },
      { a: 0, b: '', c: false, d: 1 },
    ],
    [{ defaults: { spec: { a: { b: 1 } } } }, { a: 'text' }, { a: 'text' }],
    [{ defaults: { spec: { list: [1] } } }, { list: [] }, { list: [] }],
    [
      { defaults: { spec: { b: '${object.spec.a + 1}', c: 'n${object.spec.a}', d: '${null}' } } },
      { a: 1 },
      { a: 1, b: 2, c: 'n1' },
    ],
    [
      { field: 'spec.parts[*]', defaults: { size: 1 } },
      { parts: [{}, { size: 2 }] },
      { parts: [{ size: 1 }, { size: 2 }] },
    ],
    [{ jsonPatch: [{ op: 'add', path: '/spec/list/-', value: 1 }] }, {}, { list: [1] }],
    [
      { jsonPatch: [{ op: 'add', path: '/spec/list/-', value: { a: 1 } }] },
      { list: [{ a: 1, b: 2 }] },
      { list: [{ a: 1, b: 2 }] },
    ],
    [{ jsonPatch: [{ op: 'move', from: '/spec/a', path: '/spec/b' }] }, { a: 1 }, { b: 1 }],
    [
      {
        jsonPatch: [
          { op: 'test', path: '/spec/a', value: 2 },
          { op: 'remove', path: '/spec/a' },
        ],
      },
      { a: 1 },
      { a: 1 },
    ],
    [{ jsonPatch: "[JSONPatch{op: 'replace', path: '/spec/a', value: 2}]" }, { a: 1 }, { a: 2 }],
  ])('%j on %j', (rule, before, after) => {
    expect(mutated(rule, widget(before)).spec).toEqual(after);
  });

  test('a derived label is kept current, and goes when it has no value that can be stored', () => {
    const rule = { labels: { owner: '${object.spec.?owner}' } };
    const labelsFor = (spec) => mutated(rule, widget(spec, { labels: { owner: 'stale' } })).metadata.labels;
    expect(labelsFor({ owner: 'ops' })).toEqual({ owner: 'ops' });
    expect(labelsFor({})).toEqual({});
    expect(labelsFor({ owner: 'ops@example.com' })).toEqual({});
  });

  test('finalizers that are there keep their place', () => {
    const { metadata } = mutated(
      { finalizers: ['a.io/1', 'a.io/2'] },
      widget({}, { finalizers: ['a.io/2', 'b.io/3'] }),
    );
    expect(metadata.finalizers).toEqual(['a.io/2', 'b.io/3', 'a.io/1']);
  });
});

describe('order', () => {
  const [first, second] = [
    mutating({ labels: { tier: 'a' } }, 'a'),
    mutating({ labels: { tier: 'b' } }, 'b'),
  ];

  test('is by name, whatever the order of loading, and a conflict is reported', () => {
    for (const set of [compile(first, second), compile(second, first)]) {
      const { object, warnings } = decide(set, widget());
      expect(object.metadata.labels).toEqual({ tier: 'b' });
      expect(warnings).toEqual([
        'metadata.labels[tier]: b/rule writes another value here, and wins; make the two mutations agree (a/rule)',
      ]);
      expect(decide(set, object).changes).toEqual([]);
    }
  });

  test('of two defaults the first wins, and that is reported too', () => {
    const set = compile(
      mutating({ defaults: { spec: { size: 1 } } }, 'a'),
      mutating({ defaults: { spec: { size: 2 } } }, 'b'),
    );
    expect(decide(set, widget())).toMatchObject({
      object: { spec: { size: 1 } },
      warnings: [expect.stringMatching(/^spec.size: a\/rule .* \(b\/rule\)$/)],
    });
  });

  test('a mutation sees what a later one adds', () => {
    const set = compile(
      mutating({ labels: { size: '${object.spec.?size}' } }, 'a'),
      mutating({ defaults: { spec: { size: 3 } } }, 'b'),
    );
    expect(decide(set, widget())).toMatchObject({
      object: { metadata: { labels: { size: '3' } } },
      findings: [],
    });
  });

  test('one that never settles is an error, and changes nothing', () => {
    const restless = mutating({
      jsonPatch: [{ op: 'replace', path: '/spec/n', value: '${object.spec.n + 1}' }],
    });
    expect(decide(compile(restless), widget({ n: 1 }))).toMatchObject({
      changes: [],
      denials: [expect.stringContaining('it changes the object again each time')],
    });
  });
});
