import { MAX_INT64, MIN_INT64 } from '../../json/value.js';
import { chargeText } from '../cost.js';
import { fail } from '../errors.js';
import { overload, type Library } from '../overloads.js';
import { Boxed, int, type Value } from '../values.js';
import { unconvertible } from './conversions.js';

export const SECOND = 1_000_000_000n;

const UNITS = {
  ns: 1n,
  us: 1000n,
  µs: 1000n,
  μs: 1000n,
  ms: 1_000_000n,
  s: SECOND,
  m: 60n * SECOND,
  h: 3600n * SECOND,
};

export class Duration extends Boxed {
  readonly typeName = 'google.protobuf.Duration';

  constructor(readonly nanos: bigint) {
    super();
    if (nanos < MIN_INT64 || nanos > MAX_INT64) fail('integer overflow');
  }
  equals(other: Value): boolean {
    return this.compare(other) === 0;
  }
  override compare(other: Value): number | undefined {
    return other instanceof Duration ? Number(this.nanos - other.nanos) : undefined;
  }
  override text(): string {
    // Go passes through a double here, so a long duration loses its last digits.
    const seconds = Number(this.nanos / SECOND) + Number(this.nanos % SECOND) / 1e9;
    const isTiny = seconds !== 0 && Math.abs(seconds) < 1e-6;
    return `${isTiny ? seconds.toFixed(9).replace(/0+$/, '') : seconds}s`;
  }
}

/** Go's `time.ParseDuration`. */
export function parseDuration(text: string): Duration {
  chargeText(text.length);
  const unsigned = text.replace(/^[+-]/, '');
  if (unsigned === '0') return new Duration(0n);
  const part = /(?=\.?\d)(\d{0,30})(?:\.(\d*))?(ns|us|µs|μs|ms|s|m|h)/y;
  let nanos = 0n;
  do {
    const [, whole = '', fraction = '', name] =
      part.exec(unsigned) ?? unconvertible('google.protobuf.Duration');
    const [unit, digits] = [UNITS[name as keyof typeof UNITS], fraction.slice(0, 18)];
    nanos += BigInt(whole) * unit + (BigInt(digits) * unit) / 10n ** BigInt(digits.length);
  } while (part.lastIndex < unsigned.length);
  if (text.startsWith('-')) nanos = -nanos;
  return nanos < MIN_INT64 || nanos > MAX_INT64
    ? unconvertible('google.protobuf.Duration')
    : new Duration(nanos);
}

const inUnits = (name: string, unit: bigint) =>
  overload(`(duration).${name}(): int`, ({ nanos }: Duration) => int(nanos / unit));

export const durations: Library = [
  overload(
    'duration(string): duration',
    parseDuration,
    (text) => typeof text === 'string' && parseDuration(text),
  ),
  overload('duration(int): duration', () =>
    fail("type conversion error from 'int' to 'google.protobuf.Duration'"),
  ),
  overload('int(duration): int', ({ nanos }: Duration) => int(nanos)),
  overload(
    '_+_(duration, duration): duration',
    (a: Duration, b: Duration) => new Duration(a.nanos + b.nanos),
  ),
  overload(
    '_-_(duration, duration): duration',
    (a: Duration, b: Duration) => new Duration(a.nanos - b.nanos),
  ),
  inUnits('getHours', UNITS.h),
  inUnits('getMinutes', UNITS.m),
  inUnits('getSeconds', UNITS.s),
  inUnits('getMilliseconds', UNITS.ms),
];
