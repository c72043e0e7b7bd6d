/** Plain scalars as kubectl reads them, which is neither YAML 1.1 nor 1.2. */
import { integer, type Json } from '../json/value.js';

const spellings = (words: string, value: Json) =>
  words.split(' ').flatMap((word) => {
    const capitalized = word.replace(/[a-z]/, (letter) => letter.toUpperCase());
    return [word, capitalized, word.toUpperCase()].map((spelling) => [spelling, value] as const);
  });

const WORDS = new Map<string, Json>([
  ...spellings('y yes on true', true),
  ...spellings('n no off false', false),
  ...spellings('~ null', null),
  ...spellings('.inf +.inf', Infinity),
  ...spellings('-.inf', -Infinity),
  ...['.nan', '.NaN', '.NAN'].map((spelling) => [spelling, NaN] as const),
  ['', null],
]);

const INTEGER = /^([-+]?)(0x[\da-f]{1,16}|0o?[0-7]{1,22}|0b[01]{1,64}|0|[1-9]\d{0,19})$/i;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;

export function resolvePlain(text: string): Json {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  const digits = text.startsWith('.') ? text.replace(/(?<=\d)_(?=\d)/g, '') : text.replaceAll('_', '');
  const [, sign, magnitude] = INTEGER.exec(digits) ?? [];
  if (magnitude !== undefined)
    return integer((sign === '-' ? -1n : 1n) * BigInt(magnitude.replace(/^0(?=\d)/, '0o')));
  const float = FLOAT.test(digits) ? Number(digits) : NaN;
  if (!Number.isFinite(float)) return text;
  // A whole float is written to JSON without a point, and the API server reads it back as an integer.
  return Number.isInteger(float) && Math.abs(float) < 1e21 ? integer(BigInt(String(float))) : float;
}
