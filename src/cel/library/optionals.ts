import { fail } from '../errors.js';
import { isMap, keysOf } from '../maps.js';
import { Optional } from '../optional.js';
import { overload, type Library } from '../overloads.js';
import { mention } from '../text.js';
import { Bytes, isList, numeric, type List, type Value } from '../values.js';
import { Duration } from './duration.js';
import { walking } from './lists.js';
import { plannedElsewhere } from './operators.js';

function isZero(value: Value): boolean {
  if (isList(value)) return value.length === 0;
  if (isMap(value)) return keysOf(value).length === 0;
  if (value instanceof Bytes) return value.value.length === 0;
  if (value instanceof Duration) return value.nanos === 0n;
  return value === null || value === '' || value === false || Number(numeric(value)) === 0;
}

const unwrap = (list: List): List =>
  list
    .map((item) => (item instanceof Optional ? item.value : fail(`value ${mention(item)} is not optional`)))
    .filter((value) => value !== undefined);

export const optionals: Library = [
  overload('optional.of(A): optional<A>', (value: Value) => Optional.of(value)),
  overload('optional.ofNonZeroValue(A): optional<A>', (value: Value) =>
    Optional.of(isZero(value) ? undefined : value),
  ),
  overload('optional.none(): optional<A>', () => Optional.none),
  overload('(optional<A>).hasValue(): bool', ({ value }: Optional) => value !== undefined),
  overload('(optional<A>).value(): A', ({ value }: Optional) =>
    value === undefined ? fail('optional.none() dereference') : value,
  ),
  overload('(optional<A>).or(optional<A>): optional<A>', plannedElsewhere),
  overload('(optional<A>).orValue(A): A', plannedElsewhere),
  overload('(list<A>).first(): optional<A>', (list: List) => Optional.of(list[0])),
  overload('(list<A>).last(): optional<A>', (list: List) => Optional.of(list.at(-1))),
  walking('optional.unwrap(list<optional<A>>): list<A>', unwrap),
  walking('(list<optional<A>>).unwrapOpt(): list<A>', unwrap),
];
