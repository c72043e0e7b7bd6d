import { MAX_INT64, MIN_INT64 } from '../../json/value.js';
import { charge } from '../cost.js';
import { fail } from '../errors.js';
import { overload, type Library } from '../overloads.js';
import { Boxed, double, int, type Int, type Value } from '../values.js';
import { comparisons, parsedFromText } from './parsed.js';

const NANO = -9;
const DECIMAL = new Map(
  ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'].map((unit, i) => [unit, NANO + 3 * i]),
);
const BINARY = new Map(['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'].map((unit, i) => [unit, 10 * (i + 1)]));

const fitsInt64 = (value: bigint) => value >= MIN_INT64 && value <= MAX_INT64;

function powerOfTen(exponent: number): bigint {
  charge(exponent * 10);
  return 10n ** BigInt(exponent);
}

/**
 * `units × 10^scale`. Kubernetes keeps a quantity in an int64 where it can, and `isInteger()` is
 * true only of that compact form with no decimals: `1000m` and `1.5Gi` are not integers there.
 */
class Quantity extends Boxed {
  readonly typeName = 'kubernetes.Quantity';

  constructor(
    readonly units: bigint,
    readonly scale: number,
    private readonly isCompact: boolean,
  ) {
    super();
  }

  equals(other: Value): boolean {
    return other instanceof Quantity && this.plus(other, -1n).units === 0n;
  }

  plus(other: Quantity, sign: 1n | -1n): Quantity {
    const scale =
      other.units === 0n ? this.scale : this.units === 0n ? other.scale : Math.min(this.scale, other.scale);
    const units = this.unitsAt(scale) + sign * other.unitsAt(scale);
    return new Quantity(units, scale, this.isCompact && other.isCompact && fitsInt64(units));
  }

  asInteger(): bigint | undefined {
    if (!this.isCompact || this.scale < 0 || this.scale > 19) return undefined;
    const value = this.unitsAt(0);
    return fitsInt64(value) ? value : undefined;
  }

  private unitsAt(scale: number): bigint {
    return this.units === 0n ? 0n : this.units * powerOfTen(this.scale - scale);
  }
}

export function parseQuantity(text: string): Quantity {
  const [, sign = '', digits = '', fraction = '', suffix] =
    /^([+-]?)(\d*)(?:\.(\d*))?([eEinumkKMGTP]*[-+]?\d*)$/.exec(text) ?? [];
  if (suffix === undefined || text === '') {
    return fail(
      "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'",
    );
  }
  const bits = BINARY.get(suffix) ?? 0;
  const exponent = /^[eE][-+]?\d{1,9}$/.test(suffix)
    ? Number(suffix.slice(1))
    : bits > 0
      ? 0
      : DECIMAL.get(suffix);
  if (exponent === undefined) return fail("unable to parse quantity's suffix");

  charge(text.length);
  const whole = digits.replace(/^0+/, '') || '0';
  const scale = exponent - fraction.length;
  const hasRoom =
    bits === 0 ? whole.length + fraction.length <= 18 : fraction === '' && whole.length + bits * 0.3 <= 14;
  const signed = (magnitude: bigint) => (sign === '-' ? -magnitude : magnitude);
  const magnitude = BigInt(whole + fraction) << BigInt(bits);
  if (hasRoom && scale >= NANO) return new Quantity(signed(magnitude), scale, true);

  // What is finer than a billionth rounds up, and a binary quantity stops at the largest int64.
  const divisor = powerOfTen(Math.max(0, NANO - scale));
  const nanos = (magnitude * powerOfTen(Math.max(0, scale - NANO)) + divisor - 1n) / divisor;
  if (bits > 0 && nanos > MAX_INT64 * 1_000_000_000n) return new Quantity(signed(MAX_INT64), 0, false);
  return new Quantity(signed(nanos), NANO, false);
}

const arithmetic = (name: string, sign: 1n | -1n): Library => [
  overload(`(Quantity).${name}(Quantity): Quantity`, (a: Quantity, b: Quantity) => a.plus(b, sign)),
  overload(`(Quantity).${name}(int): Quantity`, (a: Quantity, b: Int) =>
    a.plus(new Quantity(BigInt(b), 0, true), sign),
  ),
];

const signOf = ({ units }: Quantity) => Math.sign(Number(units));

export const quantities: Library = [
  ...parsedFromText('Quantity', parseQuantity),
  ...comparisons('Quantity', (a: Quantity, b: Quantity) => signOf(a.plus(b, -1n))),
  ...arithmetic('add', 1n),
  ...arithmetic('sub', -1n),
  overload('sign(Quantity): int', signOf),
  overload('(Quantity).isInteger(): bool', (q: Quantity) => q.asInteger() !== undefined),
  overload('(Quantity).asInteger(): int', (q: Quantity) =>
    int(q.asInteger() ?? fail('cannot convert value to integer')),
  ),
  overload('(Quantity).asApproximateFloat(): double', (q: Quantity) =>
    double(Number(q.units) * Number(`1e${q.scale}`)),
  ),
];
