/** `'%s'.format([...])` as the API server has it: cel-go's string library at version 2, in its en-US locale. */
import { chargeText } from '../cost.js';
import { explained, fail } from '../errors.js';
import { entriesOf, isMap } from '../maps.js';
import { overload, type Library } from '../overloads.js';
import { formatDouble, mention, quote, textOf } from '../text.js';
import { Bytes, isList, numeric, typeNameOf, TypeValue, type List, type Value } from '../values.js';
import { Duration } from './duration.js';
import { Timestamp } from './timestamp.js';

const DEFAULT_PRECISION = 6;
const MAX_PRECISION = 100;

function format(template: string, args: List): string {
  chargeText(template.length);
  let used = 0;
  return template.replace(/%(?:\.(\d*))?(.?)/gs, (whole, digits: string | undefined, verb: string) => {
    if (whole === '%%') return '%';
    const value = args[used++];
    if (value === undefined) return fail(`index ${used - 1} out of range`);
    if (verb === '') return fail('unexpected end of string');
    const clause =
      CLAUSES.get(verb) ??
      fail(`could not parse formatting clause: unrecognized formatting clause "${verb}"`);
    const precision = Math.min(digits ? Number(digits) : DEFAULT_PRECISION, MAX_PRECISION);
    const text = explained('error during formatting', () => clause(value, precision));
    chargeText(text.length);
    return text;
  });
}

const refuse = (value: Value, rule: string) => fail(`${rule}, was given ${typeNameOf(value)}`);

const wholeNumber = (value: Value) => (typeNameOf(value) === 'double' ? undefined : numeric(value));

function plain(value: Value): string {
  if (value === null) return 'null';
  if (value instanceof TypeValue) return value.name;
  if (isList(value)) return `[${value.map(nested).join(', ')}]`;
  if (isMap(value))
    return `{${entriesOf(value)
      .map(([key, item]) => `${nested(key)}:${nested(item)}`)
      .sort()
      .join(', ')}}`;
  const accepted = 'strings, bools, bytes, ints, doubles, maps, lists, types, durations, and timestamps';
  const text = /^(?:net|kubernetes)\./.test(typeNameOf(value)) ? undefined : textOf(value);
  return text ?? refuse(value, `string clause can only be used on ${accepted}`);
}

/** Inside a list or a map, values are written as CEL literals. */
function nested(value: Value): string {
  chargeText(typeof value === 'string' ? value.length + 1 : 1);
  if (typeof value === 'string') return quote(value);
  if (value instanceof Bytes) return `b${quote(mention(value))}`;
  if (value instanceof Timestamp) return `timestamp("${value.text()}")`;
  if (value instanceof Duration) return `duration("${value.text()}")`;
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

/** cel-go passes the precision as a width here, so there are always six decimals. */
function scientific(value: number, width: number): string {
  const [digits = '', power = ''] = value.toExponential(DEFAULT_PRECISION).split('e');
  const raised = power
    .slice(1)
    .padStart(2, '0')
    .replace(/\d/g, (digit) => '⁰¹²³⁴⁵⁶⁷⁸⁹'.charAt(Number(digit)));
  return `${digits}\u202f×\u202f10${power.startsWith('-') ? '⁻' : ''}${raised}`.padStart(width);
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
  ['e', floating('scientific', scientific)],
]);

export const stringFormat: Library = [overload('(string).format(list<dyn>): string', format)];
