import { expect, test } from 'vitest';
import { digestOf, reportOf } from '../../src/audit/reports/content.js';
import { changesResults } from '../../src/audit/reports/triggers.js';
import { compile, widget } from '../support/engine.js';
import { namespace, native, on } from './support.js';

const object = widget({}, { uid: '1' });
const finding = (outcome, message) => ({ policy: 'p', rule: 'r', outcome, actions: [], message });

test('a report keeps the worst of what fits, and counts it all', () => {
  const findings = [...Array(5000).fill(finding('warn', '⚓'.repeat(5000))), finding('fail', 'last')];
  const report = reportOf({ object, findings }, 0);
  expect(Buffer.byteLength(JSON.stringify(report))).toBeLessThan(260 * 1024);
  expect([report.results[0].message, report.summary]).toMatchObject(['last', { fail: 1, warn: 5000 }]);
  expect(report.metadata.annotations).toEqual({
    'plimsoll.dev/omitted-results': String(5001 - report.results.length),
  });
});

test('a message that is cut stays well-formed, or the API server would store another', () => {
  const { results } = reportOf({ object, findings: [finding('warn', `x${'🚢'.repeat(1000)}`)] }, 0);
  expect(results[0].message.isWellFormed()).toBe(true);
});

test('the time of writing is no change to a report, and a message is', () => {
  const digest = (message, now) => digestOf(reportOf({ object, findings: [finding('warn', message)] }, now));
  expect(digest('a', 0)).toBe(digest('a', 5000));
  expect(digest('a', 0)).not.toBe(digest('b', 0));
});

test('only the params that a binding names, and the labels of a Namespace, call for a scan', () => {
  const spec = {
    matchConstraints: on('pods'),
    paramKind: { apiVersion: 'v1', kind: 'ConfigMap' },
    validations: [{ expression: 'true' }],
  };
  const set = compile(
    ...native('n', spec, { paramRef: { name: 'limits', parameterNotFoundAction: 'Deny' } }),
  );
  const map = (name) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } });
  expect(changesResults(set, undefined, map('limits'))).toBe(true);
  expect(changesResults(set, map('other'), undefined)).toBe(false);
  expect(changesResults(set, namespace('a', { x: 'y' }), namespace('a'))).toBe(true);
  expect(changesResults(set, namespace('a', { x: 'y' }), undefined)).toBe(false);
});
