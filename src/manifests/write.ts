/** Values as YAML that kubectl, and any other reader, takes for the same values. */
import { isArray, isObject, type Json } from '../json/value.js';
import { resolvePlain } from './scalars.js';

/** A leading digit is safe only in what no reader takes for a number or a date, such as 1.34.2. */
const PLAIN = /^(?:[A-Za-z_/]|\d+\.\d+\.)[\w./+~-]*$/;

/** What JSON leaves bare, and YAML refuses or reads as a line break. */
const UNWRITABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

export function inline(value: Json): string {
  if (isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (isObject(value)) {
    const pairs = Object.entries(value).map(([key, item]) => `${inline(key)}: ${inline(item)}`);
    return pairs.length > 0 ? `{ ${pairs.join(', ')} }` : '{}';
  }
  if (typeof value !== 'string') return String(value);
  if (PLAIN.test(value) && resolvePlain(value) === value) return value;
  if (/^[ -~]*$/.test(value) && value.includes('"')) return `'${value.replaceAll("'", "''")}'`;
  return JSON.stringify(value).replace(
    UNWRITABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The lines of a map's or a list's entries; none for what fits on one line. */
export function blockLines(value: Json): string[] {
  if (isArray(value)) return value.flatMap((item) => entryLines(undefined, item));
  return isObject(value) ? Object.entries(value).flatMap(([key, item]) => entryLines(key, item)) : [];
}

/** The lines of one key with its value, or of one item with its dash. */
export function entryLines(key: string | undefined, value: Json): string[] {
  const lead = key === undefined ? '-' : `${inline(key)}:`;
  const lines = blockLines(value);
  if (lines.length === 0) return [`${lead} ${inline(value)}`];
  const indented = lines.map((line) => `  ${line}`);
  return key === undefined ? indented.with(0, `- ${lines[0] ?? ''}`) : [lead, ...indented];
}
