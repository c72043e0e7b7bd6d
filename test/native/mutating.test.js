import { expect, test } from 'vitest';
import { appending, applying, patching } from '../differential/cases/mutations.js';
import { bound, DEFINITIONS, object, rule } from '../differential/documents.js';
import { compile, decide, policy, toYaml, widget } from '../support/engine.js';
import { call } from '../support/https.js';
import { folderWith, plimsoll, serve } from '../support/plimsoll.js';

const COPYING = policy({ mutations: [{ name: 'copy', labels: { text: '${object.spec.text}' } }] }, 'a-own');
const APPENDING = bound('z-native', { mutations: [applying('Object{}'), appending("'x'")] });

test("they run before Plimsoll's own, and each change is on record", () => {
  const { applied, object: result } = decide(compile(COPYING, ...APPENDING), widget({ text: 'a' }));
  expect(result.metadata.labels).toEqual({ text: 'ax' });
  expect(
    applied.map((change) => [change.policy, change.rule, change.before.spec.text, change.after.spec.text]),
  ).toEqual([
    ['z-native', 'mutations[1]', 'a', 'ax'],
    ['a-own', 'copy', 'ax', 'ax'],
  ]);
});

test('plain /mutate applies both kinds', async ({ onTestFinished }) => {
  const server = await serve(['--policies', folderWith({ 'p.yaml': toYaml([COPYING, ...APPENDING]) })]);
  onTestFinished(() => server.stop());
  const [group, version] = ['example.com', 'v1'];
  const request = {
    ...{ uid: '1', operation: 'CREATE', object: widget({ text: 'a' }) },
    ...{ kind: { group, version, kind: 'Widget' }, resource: { group, version, resource: 'widgets' } },
  };
  const { body } = await call(`${server.url}/mutate`, {
    body: { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', request },
  });
  expect(JSON.parse(Buffer.from(body.response.patch, 'base64'))).toEqual([
    { op: 'add', path: '/metadata/labels', value: { text: 'ax' } },
    { op: 'replace', path: '/spec/text', value: 'ax' },
  ]);
});

test("a custom kind's list merges by a definition among the input, and is not guessed at without one", async () => {
  const tagging = bound('tag', {
    matchConstraints: { resourceRules: [rule('example.com', 'machines')] },
    mutations: [applying("Object{spec: Object.spec{tags: ['b']}}")],
  });
  const machine = object('example.com/v1', 'Machine', { name: 'm' }, { spec: { tags: ['a'] } });
  const cwd = folderWith({ 'p.yaml': toYaml(tagging), 'm.json': machine, 'crd.json': DEFINITIONS[2] });
  const known = await plimsoll(['mutate', '--policies', 'p.yaml', 'm.json', 'crd.json'], { cwd });
  expect(known.stdout).toMatch(/tags\W+a\W+b/);
  const unknown = await plimsoll(['check', '--policies', 'p.yaml', 'm.json'], { cwd });
  expect(unknown.stdout).toContain(
    'only the CustomResourceDefinition of Machine says how to merge .spec.tags',
  );
});

test('an exception lifts one mutation', () => {
  const spec = {
    rules: ['z-native/mutations[1]'],
    match: { namespaces: ['default'] },
    reason: 'A trial.',
    expires: '2999-01-01',
  };
  const exception = object('plimsoll.dev/v1', 'PolicyException', { name: 'trial' }, { spec });
  const { changes, findings } = decide(compile(...APPENDING, exception), widget({ text: 'a' }));
  expect([changes, findings.map(({ outcome }) => outcome)]).toEqual([[], ['skip']]);
});

test('an error does not quote a Secret', () => {
  const leaking = bound('leak', {
    matchConstraints: { resourceRules: [rule('', 'secrets')] },
    mutations: [applying('Object{immutable: object.data.key}')],
  });
  const { denials } = decide(
    compile(...leaking),
    object('v1', 'Secret', { name: 's' }, { data: { key: 'c2VjcmV0' } }),
  );
  expect(denials).toEqual([expect.stringContaining('the cause is hidden')]);
});

test.each([
  [
    "lists.range(60).map(i, JSONPatch{op: 'copy', from: '/spec', path: '/spec/k' + string(i)})",
    'exceeding the limit',
  ],
  [
    `[dyn(1)]${'.map(x, dyn([x, x]))'.repeat(60)}.map(x, JSONPatch{op: 'add', path: '/spec/a', value: x})`,
    'cost limit',
  ],
])('a patch that doubles the object again and again is stopped: %#', (expression, cause) => {
  const { denials } = decide(
    compile(...bound('grow', { mutations: [patching(expression)] })),
    widget({ a: 1 }),
  );
  expect(denials).toEqual([expect.stringContaining(cause)]);
});
