/**
 * CEL values are plain JSON wherever JSON can say them, so that a request needs no conversion.
 * An `int` is a safe integer or, beyond that, a bigint. Any other number is a `double`.
 */
import { integer, MAX_INT64, MIN_INT64 } from '../json/value.js';
import { fail } from './errors.js';

export type Value = null | boolean | number | bigint | string | List | PlainMap | Boxed;
export type List = readonly Value[];
export interface PlainMap {
  readonly [key: string]: Value;
}
export type Int = number | bigint;
export type Double = number | WholeDouble;

/** A value that JSON cannot say. */
export abstract class Boxed {
  abstract readonly typeName: string;
  abstract equals(other: Value): boolean;
  /** Negative, zero or positive; undefined if `<` does not apply to the two. */
  compare?(other: Value): number | undefined;
  /** What `string()` gives, for the types that it accepts. */
  text?(): string;
}

/** A double such as `2.0`, which as a bare number would read as an int. */
class WholeDouble extends Boxed {
  readonly typeName = 'double';
  constructor(readonly value: number) {
    super();
  }
  equals(other: Value): boolean {
    return compareNumbers(this, other) === 0;
  }
}

export class Uint extends Boxed {
  readonly typeName = 'uint';
  constructor(readonly value: bigint) {
    super();
  }
  equals(other: Value): boolean {
    return compareNumbers(this, other) === 0;
  }
}

export class Bytes extends Boxed {
  readonly typeName = 'bytes';
  constructor(readonly value: Buffer) {
    super();
  }
  equals(other: Value): boolean {
    return this.compare(other) === 0;
  }
  override compare(other: Value): number | undefined {
    return other instanceof Bytes ? this.value.compare(other.value) : undefined;
  }
}

export class TypeValue extends Boxed {
  readonly typeName = 'type';
  constructor(readonly name: string) {
    super();
  }
  equals(other: Value): boolean {
    return other instanceof TypeValue && other.name === this.name;
  }
}

export const isList = (value: Value | undefined): value is List => Array.isArray(value);

export const isPlainMap = (value: Value | undefined): value is PlainMap =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Boxed);

/** Whether it is a quantity, a URL or another value of the types that Kubernetes adds. */
export const isKubernetesValue = (value: Value): boolean =>
  value instanceof Boxed && /^(?:net|kubernetes)\./.test(value.typeName);

export const isInt = (value: Value | undefined): value is Int =>
  Number.isSafeInteger(value) || typeof value === 'bigint';

export function int(value: bigint): Int {
  return value < MIN_INT64 || value > MAX_INT64 ? fail('integer overflow') : integer(value);
}

export function uint(value: bigint): Uint {
  return value < 0n || value >= 2n ** 64n ? fail('unsigned integer overflow') : new Uint(value);
}

export const double = (value: number): Double =>
  Number.isSafeInteger(value) ? new WholeDouble(value) : value;

export const fromDouble = (value: Double): number => (typeof value === 'number' ? value : value.value);

/** The magnitude of an int, uint or double. */
export function numeric(value: Value): number | bigint | undefined {
  if (typeof value === 'number' || typeof value === 'bigint') return value;
  return value instanceof WholeDouble || value instanceof Uint ? value.value : undefined;
}

/** Orders numbers across their types. NaN if either is NaN; undefined if either is no number. */
export function compareNumbers(a: Value, b: Value): number | undefined {
  let [x, y] = [numeric(a), numeric(b)];
  if (x === undefined || y === undefined) return undefined;
  // Beside a double, CEL rounds a 64-bit integer to one.
  if (typeof x !== typeof y) [x, y] = [Number(x), Number(y)];
  return x < y ? -1 : x > y ? 1 : x === y ? 0 : NaN;
}

export function typeNameOf(value: Value): string {
  switch (typeof value) {
    case 'string':
      return 'string';
    case 'boolean':
      return 'bool';
    case 'bigint':
      return 'int';
    case 'number':
      return Number.isSafeInteger(value) ? 'int' : 'double';
    default:
      if (value === null) return 'null_type';
      if (isList(value)) return 'list';
      return value instanceof Boxed ? value.typeName : 'map';
  }
}
