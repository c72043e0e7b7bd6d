import { isUtf8 } from 'node:buffer';
import { MAX_INT64, MIN_INT64 } from '../../json/value.js';
import { chargeText } from '../cost.js';
import { fail } from '../errors.js';
import { overload, type Library } from '../overloads.js';
import { mention } from '../text.js';
import { Bytes, double, fromDouble, int, typeNameOf, TypeValue, uint } from '../values.js';
import type { Double, Int, Uint, Value } from '../values.js';

export const unconvertible = (to: string): never => fail(`type conversion error from 'string' to '${to}'`);

/** Go's `strconv.ParseBool`. */
export function parseBool(text: string): boolean | undefined {
  if (['1', 't', 'T', 'true', 'True', 'TRUE'].includes(text)) return true;
  return ['0', 'f', 'F', 'false', 'False', 'FALSE'].includes(text) ? false : undefined;
}

function parseInteger(text: string, type: 'int' | 'uint'): bigint {
  chargeText(text.length);
  const [pattern, min, max] =
    type === 'int' ? [/^[+-]?0*\d{1,19}$/, MIN_INT64, MAX_INT64] : [/^0*\d{1,20}$/, 0n, 2n ** 64n - 1n];
  const value = pattern.test(text) ? BigInt(text) : undefined;
  return value !== undefined && value >= min && value <= max ? value : unconvertible(type);
}

function parseDouble(text: string): number {
  chargeText(text.length);
  if (/^[+-]?inf(?:inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  if (/^nan$/i.test(text)) return NaN;
  // Go lets an underscore stand between two digits.
  const plain = text.replace(/(?<=\d)_(?=\d)/g, '');
  const value = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(plain)
    ? Number(plain)
    : parseHexDouble(plain);
  return Number.isFinite(value) ? value : unconvertible('double');
}

function parseHexDouble(text: string): number {
  const [, sign, whole = '', fraction = '', exponent] =
    /^([+-]?)0x([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/i.exec(text) ?? [];
  return (
    (sign === '-' ? -1 : 1) * parseInt(whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length)
  );
}

function doubleToInt(boxed: Double): Int {
  const value = fromDouble(boxed);
  return Math.abs(value) < 2 ** 63 ? int(BigInt(Math.trunc(value))) : fail('integer overflow');
}

function doubleToUint(boxed: Double): Uint {
  const value = fromDouble(boxed);
  return value >= 0 && value < 2 ** 64 ? uint(BigInt(Math.trunc(value))) : fail('unsigned integer overflow');
}

function decodeUtf8({ value }: Bytes): string {
  chargeText(value.length);
  return isUtf8(value) ? value.toString() : fail('invalid UTF-8 in bytes, cannot convert to string');
}

/** The API server converts a literal on load, and so refuses one that cannot be converted. */
function converting(from: string, to: string, convert: (value: never) => Value) {
  return overload(`${to}(${from}): ${to}`, convert, (literal) => {
    if (literal !== undefined) convert(literal as never);
  });
}

const identity = (value: Value) => value;

export const conversions: Library = [
  ...['bool', 'int', 'uint', 'double', 'string', 'bytes', 'timestamp', 'duration'].map((type) =>
    overload(`${type}(${type}): ${type}`, identity),
  ),
  ...['bool', 'int', 'uint', 'double', 'timestamp', 'duration', 'IP', 'CIDR'].map((type) =>
    overload(`string(${type}): string`, mention),
  ),
  overload('string(bytes): string', decodeUtf8),
  overload('dyn(A): dyn', identity),
  overload('type(A): type<A>', (value: Value) => new TypeValue(typeNameOf(value))),
  converting('string', 'bool', (text: string) => parseBool(text) ?? unconvertible('bool')),
  converting('uint', 'int', (value: Uint) => int(value.value)),
  converting('double', 'int', doubleToInt),
  converting('string', 'int', (text: string) => int(parseInteger(text, 'int'))),
  converting('int', 'uint', (value: Int) => uint(BigInt(value))),
  converting('double', 'uint', doubleToUint),
  converting('string', 'uint', (text: string) => uint(parseInteger(text, 'uint'))),
  overload('double(int): double', (value: Int) => double(Number(value))),
  overload('double(uint): double', (value: Uint) => double(Number(value.value))),
  converting('string', 'double', (text: string) => double(parseDouble(text))),
  overload('bytes(string): bytes', (text: string) => {
    chargeText(text.length);
    return new Bytes(Buffer.from(text));
  }),
];
