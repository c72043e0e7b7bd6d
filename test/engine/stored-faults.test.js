import { describe, expect, test } from 'vitest';
import { compile, decide, policy, widget } from '../support/engine.js';

const set = compile(
  policy({
    mutations: [{ name: 'hold', finalizers: ['example.com/hold'], labels: { seen: 'yes' } }],
    validations: [
      { name: 'small', field: ['spec.size', 'spec.parts[*].size'], maximum: 3 },
      { name: 'tags', field: 'spec.tags[*]', noneOf: ['bad'] },
      {
        name: 'admins-only',
        when: 'has(object.spec.locked)',
        expression: "'admins' in request.userInfo.groups",
      },
    ],
  }),
);

const update = (before, after, options) =>
  decide(set, widget(after), { oldObject: widget(before), ...options });

describe('ratcheting', () => {
  const part = (name, size) => ({ name, size });

  test.each([
    ['the same value', { size: 5 }, { size: 5, other: 1 }, true],
    ['another value', { size: 5 }, { size: 4 }, false],
    ['a named item that moved', { parts: [part('a', 5)] }, { parts: [part('b', 1), part('a', 5)] }, true],
    ['the same value in another item', { parts: [part('a', 5)] }, { parts: [part('b', 5)] }, false],
    ['a bare item that moved', { tags: ['bad'] }, { tags: ['good', 'bad'] }, true],
    ['a second copy of it', { tags: ['bad'] }, { tags: ['bad', 'bad'] }, false],
    ['a rule about the writer', { locked: true }, { locked: true, size: 1 }, false],
  ])('%s', (_, before, after, isForgiven) => {
    expect(update(before, after).allowed).toBe(isForgiven);
  });

  test('what is forgiven is still said', () => {
    expect(update({ size: 5 }, { size: 5 }).warnings).toEqual([
      'spec.size: 5 is above 3; use at most 3 (allowed, as it is already stored) (test/small)',
    ]);
  });

  test('an audit forgives nothing', () => {
    expect(update({ size: 5 }, { size: 5 }, { context: { ratchets: false } }).allowed).toBe(false);
  });
});

describe('a terminating object', () => {
  const terminating = (spec, finalizers) =>
    widget(spec, { deletionTimestamp: '2030-01-01T00:00:00Z', finalizers });
  const oldObject = terminating({ locked: true }, ['example.com/hold', 'example.com/other']);

  test('loses a finalizer untouched and unjudged', () => {
    const decision = decide(set, terminating({ locked: true }, ['example.com/other']), { oldObject });
    expect(decision).toMatchObject({ allowed: true, changes: [], findings: [] });
  });

  test('cannot take a new fault with it', () => {
    expect(decide(set, terminating({ size: 5 }, []), { oldObject }).denials).toHaveLength(1);
  });

  test('gains no finalizer', () => {
    expect(decide(set, terminating({}, []), { oldObject }).object.metadata.finalizers).toEqual([]);
  });
});
