/** Cuts a file into documents as kubectl does: by its text, before any YAML is parsed. */
import { endOfString } from '../json/codec.js';

export interface Chunk {
  readonly text: string;
  /** Where the text starts in the file. */
  readonly firstLine: number;
  readonly firstColumn: number;
}

/** UTF-8, or UTF-16 with a byte order mark. Undefined for anything else. */
export function decode(bytes: Uint8Array): string | undefined {
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  const encoding = mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8';
  const text = new TextDecoder(encoding).decode(bytes);
  return text.includes('\0') ? undefined : text;
}

export function splitDocuments(text: string): Chunk[] {
  let [line, lineStart, next] = [1, 0, text.indexOf('\n')];
  return (jsonRanges(text) ?? yamlRanges(text)).map(([start, end]) => {
    for (; next >= 0 && next < start; next = text.indexOf('\n', lineStart)) {
      [line, lineStart] = [line + 1, next + 1];
    }
    return {
      text: text.slice(start, end),
      firstLine: line,
      firstColumn: start - lineStart + 1,
    };
  });
}

type Range = [start: number, end: number];

/** A separator with more than a comment after it stays at the start of its chunk, to be refused there. */
function yamlRanges(text: string): Range[] {
  const ranges: Range[] = [];
  let start = 0;
  for (const { 0: separator, index } of text.matchAll(/(?<=^|\n)---(?:[ \t]*(?:#.*)?(?:\r?\n|$)\ufeff?)?/g)) {
    ranges.push([start, index]);
    start = separator === '---' && index + 3 < text.length ? index : index + separator.length;
  }
  return [...ranges, [start, text.length]];
}

/** The objects of a JSON stream; undefined if the text is something else, such as YAML in flow style. */
function jsonRanges(text: string): Range[] | undefined {
  if (!/^\s*\{\s*["}]/.test(text)) return undefined;
  const ranges: Range[] = [];
  const token = /["{}]/g;
  let [depth, start, end] = [0, 0, 0];
  for (let match = token.exec(text); match; match = token.exec(text)) {
    if (match[0] === '"') token.lastIndex = endOfString(text, match.index);
    else if (match[0] === '{' && depth++ === 0) start = match.index;
    else if (match[0] === '}' && --depth === 0) {
      if (text.slice(end, start).trim() !== '') return undefined;
      ranges.push([start, (end = token.lastIndex)]);
    }
  }
  return text.slice(end).trim() === '' ? ranges : undefined;
}
