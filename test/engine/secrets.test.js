import { expect, test } from 'vitest';
import { compile, decide, policy, widget, WIDGETS } from '../support/engine.js';

const MARKER = 'hunter2-marker';
const ENCODED = Buffer.from(MARKER).toString('base64');

const rulesAbout = (field) => [
  { field, pattern: '^$' },
  { immutable: [field] },
  { field, schema: { const: 1 } },
  { expression: 'false', message: `\${object.${field}} in \${object}` },
  { field, expression: 'false', message: '${self.upperAscii()} ${self.substring(1)}' },
  { expression: 'false', messageExpression: `'it is ' + object.${field}` },
  { expression: `{'a': true}[object.${field}]` },
  { expression: `int(object.${field}) > 0` },
];

const said = (spec, rule, object, oldObject) => {
  const set = compile(policy({ ...spec, validations: [{ name: 'rule', ratchet: false, ...rule }] }));
  const { denials } = decide(set, object, { oldObject });
  expect(denials).toHaveLength(1);
  return denials[0];
};

test.each(rulesAbout('spec.token'))('a sensitive field stays out of %j', (rule) => {
  const message = said(
    { sensitive: ['spec.token'] },
    rule,
    widget({ token: MARKER }),
    widget({ token: `${MARKER}-old` }),
  );
  expect(message).not.toMatch(/unter2/i);
});

test.each(rulesAbout('data.token'))("a Secret's data stays out of %j", (rule) => {
  const matchConstraints = { resourceRules: [{ ...WIDGETS, apiGroups: [''], resources: ['secrets'] }] };
  const secret = (token) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, data: { token } });
  const message = said({ matchConstraints }, rule, secret(ENCODED), secret(`${ENCODED}AAAA`));
  expect(message.toLowerCase()).not.toContain(ENCODED.slice(1, 12).toLowerCase());
});

test("users' text cannot start a line of its own in a message", () => {
  const message = said({}, { field: 'spec.name', oneOf: ['a'] }, widget({ name: 'x\n* forged \u001b[31m' }));
  expect(message).toContain('"x\\n* forged \\u001b[31m" is not allowed');
});
