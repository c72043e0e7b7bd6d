/** The rule that a policy's `fields` imply: each written field has its declared type. */
import type { Path } from '../../json/path.js';
import { describeKind, isArray, isObject, own, type Json } from '../../json/value.js';
import { KINDS, type Shape } from '../language/shape.js';
import type { Problem, Validation } from '../model.js';
import type { Action } from '../specs.js';
import { SEVERITY_OF } from './rule.js';

export const FIELD_TYPES_RULE = 'field-types';

export function mistyped(shape: Shape, value: Json, path: Path = []): Problem[] {
  const { admits, noun } = KINDS[shape.kind];
  if (!admits(value)) {
    const found =
      shape.kind === 'quantity' && typeof value === 'string' ? 'not a quantity' : describeKind(value);
    return [{ path, value, reason: `is ${found}`, remedy: `write ${noun}` }];
  }
  const { item, fields = [] } = shape;
  if (isArray(value))
    return item ? value.flatMap((child, index) => mistyped(item, child, [...path, index])) : [];
  if (!isObject(value)) return [];
  const children = item ? Object.keys(value).map((key) => [key, item] as const) : [...fields];
  return children.flatMap(([key, childShape]) => {
    const child = own(value, key) ?? null;
    // A null field is an absent one, and the status is not the writer's to get wrong.
    return child === null || (path.length === 0 && key === 'status')
      ? []
      : mistyped(childShape, child, [...path, key]);
  });
}

export function fieldTypesRule(shape: Shape, action: Action): Validation {
  return {
    name: FIELD_TYPES_RULE,
    description: 'Each field that the rules read has the right type.',
    operations: ['CREATE', 'UPDATE'],
    when: undefined,
    action,
    severity: SEVERITY_OF[action],
    ratchets: true,
    places: (scope) => [scope.root],
    applies: () => true,
    check: ({ inputs }) => mistyped(shape, inputs.request.object),
  };
}
