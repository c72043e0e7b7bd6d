import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDocument, stringify } from 'yaml';
import { insertAt, removeAt, setAt } from '../../src/json/edit.js';
import { readManifests } from '../../src/manifests/read.js';
import { rewrite } from '../../src/manifests/rewrite.js';

const steps = (path) => path.split('.').map((step) => (/^\d$/.test(step) ? Number(step) : step));
const set = (path, value) => (document) => setAt(document, steps(path), value);
const insert = (path, value) => (document) => insertAt(document, steps(path), value);
const remove = (path) => (document) => removeAt(document, steps(path));
const valueOf = (text) => [...readManifests('f', text)].at(-1).manifest.value;

test.each([
  [
    'a:\n    b: 0644 # why\n# next\n5: x\n',
    set('a.c.d', 'on'),
    'a:\n    b: 0644 # why\n    c:\n      d: "on"\n# next\n5: x\n',
  ],
  ['a: 1 # why\nb:\n', (d) => set('b.c', 1)(set('a', 2)(d)), 'a: 2 # why\nb:\n  c: 1\n'],
  ['a:\n- x # why\n- z\n', insert('a.1', { y: [1] }), 'a:\n- x # why\n- "y":\n    - 1\n- z\n'],
  ['a:\n- b: 1\n  c: 2 # why\n', remove('a.0.b'), 'a:\n- c: 2 # why\n'],
  ['a: 1\n# why\nb: 2\n', remove('a'), '# why\nb: 2\n'],
  ['a:\n  - x\n  - z # why\n', remove('a.0'), 'a:\n  - z # why\n'],
  [
    'a: {b: [x]} # why\n',
    (d) => set('a.c', 2n ** 60n)(insert('a.b.1', 'z')(d)),
    `a: {b: [x, z], c: ${2n ** 60n}} # why\n`,
  ],
  ['a: |\n  text\n# why\n', set('b', 'x\ny'), 'a: |\n  text\nb: "x\\ny"\n# why\n'],
  ['a: &x {b: 1} # why\nc: *x\n', set('a.d', 2), 'a: &x {b: 1, d: 2} # why\nc:\n  b: 1\n'],
  ['a: &x {b: 1} # why\nc:\n  <<: *x\n', set('c.b', 2), 'a: &x {b: 1} # why\nc:\n  <<: *x\n  b: 2\n'],
  ['{"a": [1]}', set('b', {}), 'a:\n  - 1\nb: {}\n'],
])('only what changes is written anew: %j', (text, change, expected) => {
  expect(rewrite(text, change)).toBe(expected);
  if (!text.startsWith('{'))
    expect(rewrite(text.replaceAll('\n', '\r\n'), change)).toBe(expected.replaceAll('\n', '\r\n'));
});

test('any document can be turned into any other, and keeps a comment that is not touched', () => {
  const scalar = fc.constantFrom(
    null,
    true,
    1,
    1.5,
    '',
    'x',
    'no',
    '1.2',
    'a: b',
    '"',
    'x\ny\n',
    '\u2028',
    '-',
  );
  const key = fc.constantFrom('a', 'b', 'c', 'on', '<<', '#');
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 3 },
      scalar,
      fc.array(tie('tree'), { maxLength: 3 }),
      fc.dictionary(key, tie('tree'), { maxKeys: 3 }),
    ),
  }));
  const style = fc.record({
    indent: fc.integer({ min: 2, max: 4 }),
    indentSeq: fc.boolean(),
    collectionStyle: fc.constantFrom('any', 'flow'),
  });
  const property = fc.property(tree, tree, style, (before, after, options) => {
    const body = stringify(
      { spec: before },
      { ...options, defaultKeyType: 'QUOTE_DOUBLE', compat: 'yaml-1.1' },
    );
    const text = `first: 1 # kept\nall:\n${body.replace(/^(?=[^\n])/gm, (_, at) => (at === 0 || body[at - 1] === '\n' ? '  ' : ''))}last: 2\n`;
    fc.pre(!text.includes('<<') || text.includes('"<<"'));
    const rewritten = rewrite(text, set('all.spec', after));
    expect(valueOf(rewritten)).toEqual({ first: 1, all: { spec: after }, last: 2 });
    expect(rewritten).toContain('# kept');
    expect(parseDocument(rewritten).errors).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
