/** `'%s'.format([...])` as the API server has it: cel-go's string library at version 2, in its en-US locale. */
import { isUtf8 } from 'node:buffer';
import type { Call, Expr } from '../ast.js';
import { chargeText } from '../cost.js';
import { compareCodePoints } from '../equality.js';
import { explained, fail, onLoad } from '../errors.js';
import { entriesOf, isMap } from '../maps.js';
import { Optional } from '../optional.js';
import { overload, type Library } from '../overloads.js';
import { formatDouble, mention, quote, textOf } from '../text.js';
import {
  Bytes,
  double,
  isKubernetesValue,
  isList,
  numeric,
  typeNameOf,
  TypeValue,
  type List,
  type Value,
} from '../values.js';
import { DYN, type Type } from '../types.js';
import { Duration } from './duration.js';
import { Timestamp } from './timestamp.js';

const DEFAULT_PRECISION = 6;
const MAX_PRECISION = 100;
const CLAUSE = /%(?:\.(\d*))?(.?)/gs;

function format(template: string, args: List): string {
  chargeText(template.length);
  let used = 0;
  return template.replace(CLAUSE, (whole, digits: string | undefined, verb: string) => {
    if (whole === '%%') return '%';
    const value = args[used++];
    if (value === undefined) return fail(`index ${used - 1} out of range`);
    const clause = clauseFor(verb, digits);
    const precision = Math.min(digits ? Number(digits) : DEFAULT_PRECISION, MAX_PRECISION);
    const text = explained('error during formatting', () => clause(value, precision));
    chargeText(text.length);
    return text;
  });
}

function clauseFor(verb: string, digits: string | undefined): Clause {
  if (verb === '' && digits === undefined) return fail('unexpected end of string');
  return explained('could not parse formatting clause', () => {
    if (verb === '') fail('error while parsing precision: could not find end of precision specifier');
    if (digits === '')
      fail(
        'error while parsing precision: error while converting precision to integer: strconv.Atoi: parsing "": invalid syntax',
      );
    const firstByte = Buffer.from(verb).toString('latin1', 0, 1);
    return CLAUSES.get(verb) ?? fail(`unrecognized formatting clause "${firstByte}"`);
  });
}

/** A value of each type that some clause refuses. A string stands for itself or for a special double. */
const SAMPLES = new Map<string, Value>(
  [0, double(0), 'NaN', true, null, [], {}, Optional.none].map((value) => [typeNameOf(value), value]),
);

/** Refuses on load a literal template that cannot take its literal list, whose items have `itemTypes`. */
export function checkFormatCall(
  { target, args: [list], at }: Call,
  itemTypes: ReadonlyMap<Expr, Type>,
): void {
  if (target?.kind !== 'literal' || typeof target.value !== 'string' || list?.kind !== 'list') return;
  const [template, types] = [target.value, list.items.map(({ value }) => itemTypes.get(value) ?? DYN)];
  onLoad(() => checkTemplate(template, types), at);
}

function checkTemplate(template: string, types: readonly Type[]): void {
  const clauses = [...template.matchAll(CLAUSE)].filter(([whole]) => whole !== '%%');
  if (clauses.length !== types.length)
    fail(`format() needs ${clauses.length} in its list, one for each clause, but has ${types.length}`);
  clauses.forEach(([, digits, verb = ''], index) => {
    const [clause, sample] = [clauseFor(verb, digits), SAMPLES.get(types[index]?.name ?? '')];
    if (sample !== undefined) clause(sample, 0);
  });
}

const refuse = (value: Value, rule: string) => fail(`${rule}, was given ${typeNameOf(value)}`);

const wholeNumber = (value: Value) => (typeNameOf(value) === 'double' ? undefined : numeric(value));

function plain(value: Value): string {
  if (value === null) return 'null';
  if (value instanceof TypeValue) return value.name;
  if (isList(value)) return `[${value.map(nested).join(', ')}]`;
  if (isMap(value)) {
    const pairs = entriesOf(value).map(([key, item]) => [nested(key), nested(item)] as const);
    pairs.sort(([a], [b]) => compareCodePoints(a, b));
    return `{${pairs.map((pair) => pair.join(':')).join(', ')}}`;
  }
  if (value instanceof Bytes && !isUtf8(value.value))
    fail('could not convert argument "invalid UTF-8 in bytes, cannot convert to string" to string');
  const accepted = 'strings, bools, bytes, ints, doubles, maps, lists, types, durations, and timestamps';
  const text = isKubernetesValue(value) ? undefined : textOf(value);
  return text ?? refuse(value, `string clause can only be used on ${accepted}`);
}

/** Inside a list or a map, values are written as CEL literals. */
function nested(value: Value): string {
  chargeText(typeof value === 'string' ? value.length + 1 : 1);
  if (typeof value === 'string') return quote(value);
  if (value instanceof Bytes) return `b${quote(mention(value))}`;
  if (value instanceof Timestamp) return `timestamp("${value.text()}")`;
  if (value instanceof Duration) return `duration("${value.text()}")`;
  if (value instanceof Optional || isKubernetesValue(value))
    fail(`no formatting function for ${typeNameOf(value)}`);
  if (typeNameOf(value) !== 'double') return plain(value);
  const number = Number(numeric(value));
  return Number.isFinite(number) ? fixed(number, DEFAULT_PRECISION, false) : quote(formatDouble(number));
}

function fixed(value: number, precision: number, useGrouping: boolean): string {
  // `toFixed` gives the exact digits, but rounds a tie away from zero where Go rounds it to even.
  const [whole = '', decimals = ''] = (
    Math.abs(value) < 1e21 ? Math.abs(value).toFixed(100) : BigInt(Math.abs(value)).toString()
  ).split('.');
  const [kept, dropped] = [decimals.padEnd(precision, '0').slice(0, precision), decimals.slice(precision)];
  let units = BigInt(whole + kept);
  if (/^50*$/.test(dropped) ? units % 2n === 1n : dropped >= '5') units++;
  const digits = units.toString().padStart(precision + 1, '0');
  const integral = digits.slice(0, digits.length - precision);
  const grouped = useGrouping ? integral.replace(/\B(?=(?:\d{3})+$)/g, ',') : integral;
  return `${value < 0 ? '-' : ''}${grouped}${precision > 0 ? `.${digits.slice(-precision)}` : ''}`;
}

function scientific(value: number): string {
  const [digits = '', power = ''] = value.toExponential(DEFAULT_PRECISION).split('e');
  const raised = power
    .slice(1)
    .padStart(2, '0')
    .replace(/\d/g, (digit) => '⁰¹²³⁴⁵⁶⁷⁸⁹'.charAt(Number(digit)));
  return `${digits}×10${power.startsWith('-') ? '⁻' : ''}${raised}`;
}

function floating(name: string, write: (value: number, precision: number) => string): Clause {
  return (value, precision) => {
    const isSpelledOut = value === 'NaN' || value === 'Infinity' || value === '-Infinity';
    if (!isSpelledOut && typeNameOf(value) !== 'double')
      return refuse(value, `${name} clause can only be used on doubles`);
    const number = Number(isSpelledOut ? value : numeric(value));
    return Number.isFinite(number) ? write(number, precision) : String(number).replace('Infinity', '∞');
  };
}

function hex(value: Value): string {
  if (typeof value === 'string') return Buffer.from(value).toString('hex');
  if (value instanceof Bytes) return value.value.toString('hex');
  return (
    wholeNumber(value)?.toString(16) ??
    refuse(value, 'only integers, byte buffers, and strings can be formatted as hex')
  );
}

function binary(value: Value): string {
  const number = typeof value === 'boolean' ? Number(value) : wholeNumber(value);
  return number?.toString(2) ?? refuse(value, 'only integers and bools can be formatted as binary');
}

type Clause = (value: Value, precision: number) => string;

const CLAUSES = new Map<string, Clause>([
  ['s', plain],
  [
    'd',
    (value) => wholeNumber(value)?.toString() ?? refuse(value, 'decimal clause can only be used on integers'),
  ],
  [
    'o',
    (value) => wholeNumber(value)?.toString(8) ?? refuse(value, 'octal clause can only be used on integers'),
  ],
  ['b', binary],
  ['x', hex],
  ['X', (value) => hex(value).toUpperCase()],
  ['f', floating('fixed-point', (value, precision) => fixed(value, precision, true))],
  // cel-go passes the precision as a width here, so there are always six decimals.
  ['e', (value, width) => floating('scientific', scientific)(value, width).padStart(width)],
]);

export const stringFormat: Library = [overload('(string).format(list<dyn>): string', format)];
