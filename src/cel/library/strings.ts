/** The standard string functions and cel-go's string library, version 2. Positions count code points. */
import { charge, chargeText } from '../cost.js';
import { fail } from '../errors.js';
import { overload, type Library } from '../overloads.js';
import { ESCAPES, mention, trimSpace } from '../text.js';
import type { Int, List, Value } from '../values.js';

/** The text in a form that is indexed by code point: itself, unless it has astral characters. */
function codePoints(text: string): string | string[] {
  return /[\ud800-\udfff]/.test(text) ? Array.from(text) : text;
}

const joined = (points: string | string[]) => (typeof points === 'string' ? points : points.join(''));

const outOfRange = (index: Int) => fail(`index out of range: ${index}`);

function substring(text: string, start: Int, end?: Int): string {
  const points = codePoints(text);
  if (end !== undefined && start > end) fail(`invalid substring range. start: ${start}, end: ${end}`);
  for (const index of [start, end ?? 0]) if (index < 0 || index > points.length) outOfRange(index);
  return joined(points.slice(Number(start), Number(end ?? points.length)));
}

function charAt(text: string, index: Int): string {
  const points = codePoints(text);
  return index < 0 || index > points.length ? outOfRange(index) : (points[Number(index)] ?? '');
}

function search(direction: 'indexOf' | 'lastIndexOf') {
  return (text: string, wanted: string, offset?: Int): Int => {
    const points = codePoints(text);
    if (wanted === '') return offset ?? (direction === 'indexOf' ? 0 : points.length);
    if (offset !== undefined && offset < 0) return outOfRange(offset);
    if (offset !== undefined && offset >= points.length) return -1;
    const from = offset === undefined ? undefined : joined(points.slice(0, Number(offset))).length;
    const found = text[direction](wanted, from);
    return found < 0 ? -1 : codePoints(text.slice(0, found)).length;
  };
}

/** A negative limit means none. With a limit, the last piece holds the rest. */
function split(text: string, separator: string, limit: Int = -1): string[] {
  const pieces = separator === '' ? Array.from(text) : text.split(separator);
  charge(pieces.length / 10);
  if (limit < 0 || limit >= pieces.length) return pieces;
  const last = Number(limit) - 1;
  return last < 0 ? [] : [...pieces.slice(0, last), pieces.slice(last).join(separator)];
}

function replace(text: string, old: string, replacement: string, limit: Int = -1): string {
  const pieces = old === '' ? ['', ...Array.from(text), ''] : text.split(old);
  const count = limit < 0 ? pieces.length : Math.min(pieces.length, Number(limit) + 1);
  chargeText(count * replacement.length);
  return [pieces.slice(0, count).join(replacement), ...pieces.slice(count)].join(old);
}

function join(list: List, separator = ''): string {
  const pieces = list.map((item) =>
    typeof item === 'string' ? item : fail(`join: invalid input: ${mention(item)}`),
  );
  chargeText(pieces.reduce((length, piece) => length + piece.length + separator.length + 1, 0));
  return pieces.join(separator);
}

/** A method whose work grows with the length of its receiver. */
function scanning(signature: string, run: (text: string, ...args: never[]) => Value) {
  return overload(signature, (text: string, ...args: never[]) => {
    chargeText(text.length);
    return run(text, ...args);
  });
}

const affix = (name: 'startsWith' | 'endsWith') =>
  overload(`(string).${name}(string): bool`, (text: string, part: string) => {
    chargeText(Math.min(text.length, part.length));
    return text[name](part);
  });

export const strings: Library = [
  affix('startsWith'),
  affix('endsWith'),
  scanning('(string).contains(string): bool', (text, part: string) => text.includes(part)),
  scanning('(string).charAt(int): string', charAt),
  scanning('(string).indexOf(string): int', search('indexOf')),
  scanning('(string).indexOf(string, int): int', search('indexOf')),
  scanning('(string).lastIndexOf(string): int', search('lastIndexOf')),
  scanning('(string).lastIndexOf(string, int): int', search('lastIndexOf')),
  scanning('(string).lowerAscii(): string', (text) => text.replace(/[A-Z]+/g, (run) => run.toLowerCase())),
  scanning('(string).upperAscii(): string', (text) => text.replace(/[a-z]+/g, (run) => run.toUpperCase())),
  scanning('(string).replace(string, string): string', replace),
  scanning('(string).replace(string, string, int): string', replace),
  scanning('(string).split(string): list<string>', split),
  scanning('(string).split(string, int): list<string>', split),
  scanning('(string).substring(int): string', substring),
  scanning('(string).substring(int, int): string', substring),
  scanning('(string).trim(): string', trimSpace),
  scanning(
    'strings.quote(string): string',
    (text) => `"${text.replace(/[^ !#-[\]-~]/g, (c) => ESCAPES[c] ?? c)}"`,
  ),
  overload('(list<string>).join(): string', join),
  overload('(list<string>).join(string): string', join),
];
