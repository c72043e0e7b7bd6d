import { charge, chargeText } from '../cost.js';
import { compare, equals } from '../equality.js';
import { fail, noSuchOverload } from '../errors.js';
import { find, keysOf, type CelMap } from '../maps.js';
import { overload, type Library } from '../overloads.js';
import { Bytes, double, fromDouble, int, uint } from '../values.js';
import type { Double, Int, List, Uint, Value } from '../values.js';

/** Stands in for the calls that the planner builds itself; they are declared here for the checker. */
export const plannedElsewhere = (): never => noSuchOverload();

const nonZero = (divisor: bigint, operation: string) =>
  divisor === 0n ? fail(`${operation} by zero`) : divisor;

function arithmetic(
  symbol: string,
  exact: (a: bigint, b: bigint) => bigint,
  floating?: (a: number, b: number) => number,
): Library {
  const ints = (a: Int, b: Int): Int => {
    const quick = floating && typeof a === 'number' && typeof b === 'number' ? floating(a, b) : NaN;
    // Adding zero turns -0 into 0.
    return Number.isSafeInteger(quick) && symbol !== '/' ? quick + 0 : int(exact(BigInt(a), BigInt(b)));
  };
  const whole = [
    overload(`_${symbol}_(int, int): int`, ints),
    overload(`_${symbol}_(uint, uint): uint`, (a: Uint, b: Uint) => uint(exact(a.value, b.value))),
  ];
  if (!floating) return whole;
  const doubles = (a: Double, b: Double) => double(floating(fromDouble(a), fromDouble(b)));
  return [...whole, overload(`_${symbol}_(double, double): double`, doubles)];
}

const NUMBERS = ['int', 'uint', 'double'];
export const ORDERED_TYPES = [...NUMBERS, 'bool', 'string', 'bytes', 'timestamp', 'duration'];

/** `<`, `<=`, `>` and `>=` for one pair of types. */
export const orderings = (left: string, right = left): Library => [
  overload(`_<_(${left}, ${right}): bool`, (a: Value, b: Value) => compare(a, b) < 0),
  overload(`_<=_(${left}, ${right}): bool`, (a: Value, b: Value) => compare(a, b) <= 0),
  overload(`_>_(${left}, ${right}): bool`, (a: Value, b: Value) => compare(a, b) > 0),
  overload(`_>=_(${left}, ${right}): bool`, (a: Value, b: Value) => compare(a, b) >= 0),
];

export function contains(list: List, value: Value): boolean {
  charge(list.length);
  return list.some((item) => equals(value, item));
}

function countCodePoints(text: string): number {
  chargeText(text.length / 10);
  return text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
}

const size = (type: string, measure: (value: never) => number): Library => [
  overload(`size(${type}): int`, measure),
  overload(`(${type}).size(): int`, measure),
];

export const operators: Library = [
  overload('_==_(A, A): bool', plannedElsewhere),
  overload('_!=_(A, A): bool', plannedElsewhere),
  overload('_?_:_(bool, A, A): A', plannedElsewhere),
  overload('!_(bool): bool', (value: boolean) => !value),
  overload('-_(int): int', (value: Int) => int(-BigInt(value))),
  overload('-_(double): double', (value: Double) => double(-fromDouble(value))),
  ...arithmetic(
    '+',
    (a, b) => a + b,
    (a, b) => a + b,
  ),
  ...arithmetic(
    '-',
    (a, b) => a - b,
    (a, b) => a - b,
  ),
  ...arithmetic(
    '*',
    (a, b) => a * b,
    (a, b) => a * b,
  ),
  ...arithmetic(
    '/',
    (a, b) => a / nonZero(b, 'division'),
    (a, b) => a / b,
  ),
  ...arithmetic('%', (a, b) =>
    b === -1n && a === -(2n ** 63n) ? fail('integer overflow') : a % nonZero(b, 'modulus'),
  ),
  ...ORDERED_TYPES.flatMap((type) => orderings(type)),
  ...NUMBERS.flatMap((left) => NUMBERS.flatMap((right) => (left === right ? [] : orderings(left, right)))),

  overload('_+_(string, string): string', (a: string, b: string) => {
    chargeText(a.length + b.length);
    return a + b;
  }),
  overload('_+_(bytes, bytes): bytes', (a: Bytes, b: Bytes) => {
    chargeText(a.value.length + b.value.length);
    return new Bytes(Buffer.concat([a.value, b.value]));
  }),
  overload('_+_(list<A>, list<A>): list<A>', (a: List, b: List) => {
    charge((a.length + b.length) / 10);
    return [...a, ...b];
  }),
  overload('@in(A, list<A>): bool', (value: Value, list: List) => contains(list, value)),
  overload('@in(A, map<A, B>): bool', (key: Value, map: CelMap) => find(map, key) !== undefined),
  ...size('list<A>', (list: List) => list.length),
  ...size('string', countCodePoints),
  ...size('map<A, B>', (map: CelMap) => keysOf(map).length),
  ...size('bytes', (bytes: Bytes) => bytes.value.length),
];
