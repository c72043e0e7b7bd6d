import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { deriveTable, TABLE } from '../../scripts/built-in-types.js';
import { compile, decide, policy, widget } from '../support/engine.js';
import { eventually } from '../support/processes.js';
import { agreeOn } from './agree.js';
import { appending, applying, MUTATIONS } from './cases/mutations.js';
import { PARAMS } from './cases/validations.js';
import { bound, DEFINITIONS, namespace } from './documents.js';
import { compareMutations, documentsOf, LABS, subjectOf } from './mutations.js';
import { inTurn, startOracle } from './oracle.js';

let oracle;

beforeAll(async () => {
  oracle = await startOracle();
  await oracle.store(namespace('prod', { env: 'prod' }), ...LABS, ...PARAMS);
  // Both sides need a kind's schema, which the API server publishes a moment after the kind.
  await eventually(async () => (await oracle.plane.api('/openapi/v3/apis/example.com/v2')).status === 200);
});

afterAll(() => oracle?.plane.stop());

test('the table of built-in kinds is current; if not, run scripts/built-in-types.js', async () => {
  expect(readFileSync(TABLE, 'utf8') === (await deriveTable(oracle.plane))).toBe(true);
});

describe('the same object is stored, or the write is refused in the same words', () => {
  const nativeOf = agreeOn(Object.keys(MUTATIONS), () => compareMutations(oracle));

  test('at least 50 of these store an object', () => {
    expect(Object.keys(MUTATIONS).filter((name) => nativeOf(name).metadata).length).toBeGreaterThanOrEqual(
      50,
    );
  });

  /** What a cluster does to an object besides admission: conversion, pruning, defaults and validation. */
  const NEEDS_CLUSTER =
    /as-v\d|params-unknown|patch-(?:wrong-type|to-invalid)|machine-(?:patch-unknown|keyed)|^deployment|configmap-namespace|without-name|append-toleration/;
  const offline = Object.entries(MUTATIONS).filter(
    ([name, { update }]) => !update && !NEEDS_CLUSTER.test(name),
  );

  test.each(offline)('and without a cluster: %s', (name, fields) => {
    const set = compile(...documentsOf(name, fields), ...DEFINITIONS, ...LABS, ...PARAMS);
    const { denials, object } = decide(set, subjectOf(fields, 'native', name));
    const { message, ...stored } = nativeOf(name);
    expect(denials[0]).toBe(message);
    if (message) return;
    const names = ({ spec }) => spec?.containers?.map((container) => `${container.name} ${container.image}`);
    expect(names(object)).toEqual(names(stored));
    if (object.kind !== 'Pod') expect(stored).toMatchObject({ ...object, metadata: { name } });
  });
});

test('a policy runs once for a write, though its selectors overlap with others and webhooks are reinvoked', async () => {
  const marking = (mark, matchResources, more) =>
    bound(mark, { mutations: [appending(`'${mark}'`)], ...more }, { matchResources });
  const tiers = (operator, ...values) => ({
    objectSelector: { matchExpressions: [{ key: 'tier', operator, values }] },
  });
  const documents = [
    ...marking('a', { namespaceSelector: { matchLabels: { env: 'lab' } }, ...tiers('In', 'gold', 'iron') }),
    ...marking('b', {
      namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'native' } },
      ...tiers('NotIn', 'iron'),
    }),
    ...marking('c', tiers('DoesNotExist'), { failurePolicy: 'Ignore' }),
    policy({
      mutations: [{ name: 'copy', labels: { text: '${object.spec.text}', other: '${object.spec.other}' } }],
    }),
  ];
  // The API server runs this one again after the webhooks, and so has to reinvoke those that allow it.
  const inTree = {
    reinvocationPolicy: 'IfNeeded',
    mutations: [applying("Object{spec: Object.spec{other: object.spec.other + 'x'}}")],
  };
  const write = async ([place, tier]) => {
    const { body } = await oracle.tryToCreate(
      widget({ text: 't', other: 'o' }, { namespace: place, labels: { tier } }),
    );
    return [body.spec.text, body.metadata.labels?.text, body.metadata.labels?.other].join(' ');
  };
  await oracle.throughPlimsoll(documents, async () => {
    await oracle.store(...bound('in-tree', inTree));
    await eventually(async () => expect(await write(['prod', 'gold'])).toBe('t t oxx'));
    expect(
      await inTurn(
        [['native', 'gold'], ['native', 'iron'], ['native'], ['plimsoll', 'gold'], ['prod']],
        write,
      ),
    ).toEqual(['tab tab oxx', 'ta ta oxx', 'tbc tbc oxx', 'ta ta oxx', 'tc tc oxx']);
  });
});
