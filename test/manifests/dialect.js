// Files that kubectl reads in a way of its own. What it makes of them is asked of kubectl, and not written here.

const head = (name) => `apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: ${name}\n`;
const doc = (name, spec = '  a: 1') => `${head(name)}spec:\n${spec}\n`;
const spec = (...lines) => doc('one', lines.map((line) => `  ${line}`).join('\n'));
const values = (words) => spec('values:', ...words.split(' ').map((word) => `- ${word}`));
const json = (name, body = '{}') =>
  `{"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"${name}"},"spec":${body}}`;
const core = (kind, rest) => `apiVersion: v1\nkind: ${kind}\nmetadata:\n  name: one\n${rest}\n`;
const list = (kind, ...items) => `apiVersion: v1\nkind: ${kind}\nitems: [${items.join(', ')}]\n`;
const utf16 = (text) => Buffer.from(text, 'utf16le');

const TWO = `${doc('one')}---\n${doc('two', '  b: é😀')}`;

export const ACCEPTED = {
  booleans: values(`y Y yes Yes YES on On ON true True TRUE n N no No off OFF False yEs tRue "yes" 'on'`),
  nulls: spec('values: [~, null, Null, NULL, nULL, "~"]', 'more:', '-', '- a:'),
  integers: values('0644 0o644 0O7 0x1F 0X1f -0x1F 0b101 -0b101 1_000 +5 -0 00 0x 0_1 _1 1_ 0b2'),
  floats: values('089 1e3 12e03 1.0 1.10 .5 -.5 +.5 0644.0 1. 1E3 1e-7 1e21 1_0.5 .5_0 . e3 1e'),
  'other scalars': values('1:30 2024-01-01 2024-01-01T00:00:00Z 2001-12-14t21:59:43.10-05:00 1e400 = 1.2.3'),
  'long integers': values(
    '9007199254740993 -9223372036854775808 18446744073709551615 123456789012345678901234',
  ),
  keys: spec(
    'on: 1',
    'n: 2',
    '010: 3',
    '1.50: 4',
    '"yes": 5',
    '__proto__: 6',
    '? long',
    ': 7',
    '2024-01-01: 8',
  ),
  'duplicate keys': spec('a: {b: 1}', 'c: 2', 'a: {d: 3}'),
  'duplicate keys in JSON': json('one', '{"a":{"b":1},"a":{"d":3}}'),
  'merge keys': spec(
    'a: &a {k: 1, l: 1}',
    'b: &b {k: 2, m: 2}',
    'before: {k: 0, <<: *a}',
    'after: {<<: *a, k: 0}',
    'both: {<<: [*a, *b]}',
    'inline: {<<: {k: 3}}',
    'quoted: {"<<": *a}',
  ),
  anchors: spec(
    'a: &x 1',
    'b: *x',
    'c: &x [2]',
    'd: *x',
    '&k e: 3',
    'f: {*k : 4}',
    'g: &m',
    '  h: 5',
    'i: *m',
  ),
  tags: spec('a: !!binary aGk=', 'b: !!str 5', 'c: !Ref 5', 'd: !!int "5"', 'e: !!float 1', 'f: !Sub [1]'),
  'block scalars': spec(
    'a: |',
    '  x',
    '',
    '   y',
    'b: >-',
    '  x',
    '  y',
    'c: |+',
    '  x',
    '',
    'd: |2',
    '     x',
  ),
  'folded scalars': spec('a: x', '  y', 'b: "x\\', '  y \\u00e9\\t"', "c: 'it''s", '', "  so'"),
  'brackets with little indentation': spec('a: [', '"x", # first', "'y # z',", ']', 'b: {', '  c: d', '}'),
  'quotes with little indentation': doc('one', '  a: "x\ny # z\n\nw\\\nv"\n  b: \'x\ny\''),
  'a comment that touches a quote or a bracket': spec('a: "x"#c', 'b: [1]#c', 'c: x#y'),
  'tabs between tokens': spec('a:\t1', 'b: [1,\t2]\t# c', 'c: [\n\t"x\ty",\n\t3\n]'),
  'a null label': core('ConfigMap', '  labels: {a: null}\ndata: {b: null}'),
  'a byte order mark on each document': `\ufeff${TWO.replace('---\n', '---\n\ufeff')}`,
  CRLF: `${TWO}  c: |\n    x\n    y\n  d: [\n  1\n  ]\n`.replaceAll('\n', '\r\n'),
  'UTF-16 LE': utf16(`\ufeff${TWO}`),
  'UTF-16 BE': utf16(`\ufeff${TWO}`).swap16(),
  'Latin-1': Buffer.from(spec('a: é # é'), 'latin1'),
  'empty documents': `---\n---\n# comment\n---\nnull\n---\n${doc('one')}---\n\n---`,
  'a comment after the separator': TWO.replace('---', '--- # comment'),
  'a document after three dots': TWO.replace('---', '...'),
  'three dots and then a separator': TWO.replace('---', '...\n---'),
  'a document in flow style': '{apiVersion: example.com/v1, kind: Widget, metadata: {name: one}}\n',
  'an indented document': doc('one').replace(/^(?=.)/gm, '   '),
  'a JSON stream': `${json('one', '{\n\t"a": "}\\"\\/\\ud83d\\ude00"\n}')}${json('two', '{"b":1.0}')}\n`,
  'a List': list('List', json('one'), json('two')),
  'a typed List with bare items': list('ConfigMapList', '{metadata: {name: one}}'),
  'items on another kind': core('Secret', `items: [${json('two')}]`),
};

export const REFUSED = {
  infinity: values('.inf'),
  NaN: values('.nan'),
  'a null key': spec('~: 1'),
  'a list as key': spec('[a]: 1'),
  'tab indentation': `${head('one')}spec:\n\ta: 1\n`,
  'an anchor in another document': `${doc('one', '  a: &x 1')}---\n${doc('two', '  a: *x')}`,
  'an anchor inside itself': spec('a: &x [*x]'),
  'a merge of a scalar': spec('<<: 1'),
  'an open bracket': spec('a: [1,', 'b: 2'),
  'an open quote': spec('a: "x', 'b: 2'),
  'a boolean label': core('ConfigMap', '  labels: {a: yes}'),
  'a number as name': doc('5'),
  'UTF-16 without a byte order mark': utf16(TWO),
  'no object': '# nothing\n---\n',
  'content after the separator': `--- ${json('one')}\n`,
  'a directive': `%YAML 1.2\n---\n${doc('one')}`,
  'a syntax error in a later document': `${doc('one')}---\na: b: c\n`,
  'no kind in a later document': `${doc('one')}---\n${doc('two').replace('kind: Widget\n', '')}`,
  'a JSON array': `[${json('one')}]`,
  'a List inside a List': list('List', `{apiVersion: v1, kind: List, items: [${json('one')}]}`),
};

export const WRONGLY_CASED = core('ConfigMap', 'Data: {a: b}');

export const FOLDER = Object.fromEntries(
  ['a.yaml', 'b.yml', 'c.json', '.d.yaml', 'e.YAML', 'f.txt', 'g/h.yaml'].map((file, i) => [
    file,
    json(`n${i}`),
  ]),
);
