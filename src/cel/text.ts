/** Values as Go prints them, since the API server's messages and `string()` results are Go's. */
import { Boxed, Bytes, numeric, typeNameOf, type Value } from './values.js';

/** Go's `%g`: the shortest digits, with an exponent below 1e-4 and from `10 ** exponentFrom`. */
export function formatDouble(value: number, exponentFrom = 6): string {
  if (Number.isNaN(value)) return 'NaN';
  if (!Number.isFinite(value)) return value > 0 ? '+Inf' : '-Inf';
  if (value === 0) return Object.is(value, -0) ? '-0' : '0';
  const [digits = '', power = ''] = value.toExponential().split('e');
  const exponent = Number(power);
  if (exponent >= -4 && exponent < exponentFrom) return String(value);
  return `${digits}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

export const ESCAPES: Readonly<Record<string, string>> = {
  '\x07': '\\a',
  '\b': '\\b',
  '\f': '\\f',
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
  '\v': '\\v',
  '\\': '\\\\',
  '"': '\\"',
};

/** Go's `%q`: in double quotes, with all that is not printable escaped. */
export function quote(text: string): string {
  const escaped = text.replace(/["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    const [prefix, width] = code < 0x80 ? ['\\x', 2] : code < 0x10000 ? ['\\u', 4] : ['\\U', 8];
    return ESCAPES[character] ?? prefix + code.toString(16).padStart(width, '0');
  });
  return `"${escaped}"`;
}

/** What `string()` gives; undefined for lists, maps and the other types that it refuses. */
export function textOf(value: Value): string | undefined {
  if (typeof value === 'string') return value;
  if (typeof value === 'boolean') return String(value);
  const magnitude = numeric(value);
  if (magnitude !== undefined) {
    return typeNameOf(value) === 'double' ? formatDouble(Number(magnitude)) : magnitude.toString();
  }
  if (value instanceof Bytes) return value.value.toString();
  return value instanceof Boxed ? value.text?.() : undefined;
}

/** A value inside an error message. */
export const mention = (value: Value): string => textOf(value) ?? typeNameOf(value);

const GO_SPACE = /[\t-\r \u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]/;

/** Go's `strings.TrimSpace`, which trims U+0085 and keeps U+FEFF, unlike `String.trim`. */
export function trimSpace(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && GO_SPACE.test(text.charAt(start))) start++;
  while (end > start && GO_SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}
