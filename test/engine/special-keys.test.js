// The names that JavaScript gives a meaning are ordinary keys.
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { call } from '../support/https.js';
import { compile, decide, policy, toYaml, widget } from '../support/engine.js';
import { folderWith, plimsoll, serve } from '../support/plimsoll.js';
import { padded } from '../support/extremes.js';
import { patchOf, reviewOf } from '../support/reviews.js';

const KEYS = ['__proto__', 'constructor', 'toString', 'hasOwnProperty'];

describe.each(KEYS)('%s', (key) => {
  const holding = (value) => ({ [key]: value });

  test('is absent until it is written', () => {
    const set = compile(
      policy({
        validations: [
          { name: 'required', required: [`spec.${key}`] },
          { name: 'has', expression: `has(object.spec.${key}) && '${key}' in object.spec` },
          { name: 'literal', expression: `!('${key}' in {'a': 1}) && {'${key}': 1}.size() == 1` },
          { name: 'schema', field: 'spec', schema: { type: 'object', required: [key] } },
        ],
      }),
    );
    const failed = (spec) => decide(set, widget(spec)).findings.filter(({ outcome }) => outcome !== 'pass');
    expect(failed({}).map(({ rule }) => rule)).toEqual(['required', 'has', 'schema']);
    expect(failed(holding('x'))).toEqual([]);
  });

  test('can be declared, defaulted, patched and protected', () => {
    const set = compile(
      policy({
        params: holding('b'),
        fields: { spec: { first: holding('string'), second: 'any' } },
        mutations: [
          { name: 'default', defaults: { spec: { first: holding(`\${params.${key}}`) } } },
          { name: 'patch', jsonPatch: [{ op: 'add', path: `/spec/second/${key}/polluted`, value: true }] },
        ],
        validations: [{ name: 'fixed', immutable: ['spec.first'] }],
      }),
    );
    expect(JSON.stringify(decide(set, widget()).object.spec)).toBe(
      `{"first":{"${key}":"b"},"second":{"${key}":{"polluted":true}}}`,
    );
    expect([{}.polluted, Object.polluted]).toEqual([undefined, undefined]);
    expect(decide(set, widget({ first: holding(1) })).denials).toEqual([
      expect.stringContaining('write a string'),
    ]);
    const oldObject = widget({ first: holding('a') });
    expect(decide(set, widget(), { oldObject }).denials).toEqual([
      expect.stringContaining(`spec.first.${key}: cannot change from "a" to "b"`),
    ]);
  });

  test('is a label that a selector can ask for', () => {
    const { matchConstraints } = policy({}).spec;
    const objectSelector = { matchExpressions: [{ key: key.replaceAll('__', ''), operator: 'Exists' }] };
    const validations = [{ name: 'never', expression: 'false' }];
    const set = compile(policy({ matchConstraints: { ...matchConstraints, objectSelector }, validations }));
    expect(decide(set, widget({}, { labels: {} })).allowed).toBe(true);
    expect(decide(set, widget({}, { labels: { [key.replaceAll('__', '')]: 'a' } })).allowed).toBe(false);
  });
});

test('they pass through the webhook, check and mutate', async () => {
  const spec = { sizes: Object.fromEntries(KEYS.map((key) => [key, 9])) };
  const rules = policy({
    mutations: [{ name: 'copy', defaults: { spec: { copy: '${object.spec.sizes}' } } }],
    validations: [{ name: 'small', field: 'spec.sizes.*', maximum: 3 }],
  });
  const cwd = folderWith({ 'policy.yaml': toYaml([rules]), 'widget.yaml': toYaml([widget(spec)]) });
  const run = async (...args) =>
    (await plimsoll([...args, 'widget.yaml', '-p', 'policy.yaml'], { cwd })).stdout;
  const { results } = JSON.parse(await run('check', '--output=json'));
  expect(results.filter(({ result }) => result === 'fail').map(({ field }) => field)).toEqual(
    KEYS.map((key) => `spec.sizes.${key}`),
  );
  expect(Object.keys(parse(await run('mutate')).spec.copy)).toEqual(KEYS);

  const server = await serve(['-p', 'policy.yaml'], { cwd });
  try {
    const body = JSON.stringify(reviewOf(widget(spec)));
    for (const sent of [body, padded(body)]) {
      const { response } = (await call(`${server.url}/mutate`, { body: sent })).body;
      expect(Object.keys(JSON.parse(patchOf(response))[0].value)).toEqual(KEYS);
    }
  } finally {
    await server.stop();
  }
});
