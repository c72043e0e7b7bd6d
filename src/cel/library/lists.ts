/** Kubernetes' own list functions. */
import { charge } from '../cost.js';
import { compare, equals } from '../equality.js';
import { attempt, fail, noSuchOverload } from '../errors.js';
import { overload, type Library } from '../overloads.js';
import { double, isList, typeNameOf, Uint, type List, type Value } from '../values.js';
import { Duration, durations } from './duration.js';
import { contains, operators, ORDERED_TYPES } from './operators.js';

/** A method whose work grows with the length of its receiver. */
export function walking(signature: string, run: (list: List, ...args: never[]) => Value) {
  return overload(signature, (list: List, ...args: never[]) => {
    charge(list.length);
    return run(list, ...args);
  });
}

function sum(type: string, zero: Value) {
  const typeName = typeNameOf(zero);
  const add = [...operators, ...durations].find(
    ({ name, result }) => name === '_+_' && result.name === typeName,
  );
  return walking(`(list<${type}>).sum(): ${type}`, (list) =>
    list.reduce(
      (total, item) => (add && typeNameOf(item) === typeName ? add.run(total, item) : noSuchOverload()),
      zero,
    ),
  );
}

/** Kubernetes takes two items of unlike types as equal, if each has an order of its own. */
function leniently(a: Value, b: Value): number {
  const order = attempt(() => compare(a, b));
  return typeof order === 'number' ? order : compare(a, a) + compare(b, b);
}

function extreme(name: string, sign: number) {
  return (list: List): Value => {
    if (list.length === 0) return fail(`${name} called on empty list`);
    return list.reduce((best, item) => (leniently(item, best) * sign > 0 ? item : best));
  };
}

const isSorted = (list: List) =>
  list.every((item, i) => i === 0 || leniently(list[i - 1] ?? null, item) <= 0);

export const lists: Library = [
  sum('int', 0),
  sum('uint', new Uint(0n)),
  sum('double', double(0)),
  sum('duration', new Duration(0n)),
  ...ORDERED_TYPES.flatMap((type) => [
    walking(`(list<${type}>).isSorted(): bool`, isSorted),
    walking(`(list<${type}>).min(): ${type}`, extreme('min', -1)),
    walking(`(list<${type}>).max(): ${type}`, extreme('max', 1)),
  ]),
  walking('(list<A>).indexOf(A): int', (list, value: Value) => list.findIndex((item) => equals(item, value))),
  walking('(list<A>).lastIndexOf(A): int', (list, value: Value) =>
    list.findLastIndex((item) => equals(item, value)),
  ),
  overload('(dyn).includes(dyn): bool', (target: Value, value: Value) =>
    isList(target) ? contains(target, value) : equals(target, value),
  ),
];
