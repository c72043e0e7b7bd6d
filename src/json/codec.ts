import { MAX_DEPTH, outlineOf, type Outline } from './measure.js';
import { integer, isArray, isObject, type Json } from './value.js';

/** `JSON.parse`, with integers exact to 64 bits. `admit` may refuse the document by throwing. */
export function parseJson(text: string, admit?: (outline: Outline) => void): Json {
  const rounded = JSON.parse(text) as Json;
  const outline = outlineOf(rounded);
  admit?.(outline);
  return outline.mayBeRounded || outline.depth > MAX_DEPTH ? parseExactly(text, rounded) : rounded;
}

/** Turns long integers into strings behind a mark that the text cannot know, and back after parsing. */
function parseExactly(text: string, rounded: Json): Json {
  const mark = crypto.randomUUID();
  const token = /"|-?\d[\d.eE+-]*/g;
  let quoted = '';
  let copied = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    if (match[0] === '"') token.lastIndex = endOfString(text, match.index);
    else if (/^-?\d{16,19}$/.test(match[0])) {
      quoted += `${text.slice(copied, match.index)}"${mark}${match[0]}"`;
      copied = token.lastIndex;
    }
  }
  if (copied === 0) return rounded;
  return JSON.parse(quoted + text.slice(copied), (_key, value: Json) =>
    typeof value === 'string' && value.startsWith(mark) ? integer(BigInt(value.slice(mark.length))) : value,
  ) as Json;
}

/** The offset just past the string literal that opens at `start`. */
export function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === '\\' ? 2 : 1;
  return at + 1;
}

/** `JSON.stringify`, with integers exact to 64 bits. */
export function stringifyJson(value: Json): string {
  if (typeof value === 'bigint') return value.toString();
  if (isArray(value)) return `[${value.map(stringifyJson).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const members = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}:${stringifyJson(item)}`);
  return `{${members.join(',')}}`;
}
