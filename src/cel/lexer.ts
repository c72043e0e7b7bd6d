import { CompileError } from './errors.js';
import { Bytes } from './values.js';

export interface Token {
  readonly kind: 'int' | 'uint' | 'double' | 'text' | 'word' | 'quotedWord' | 'symbol' | 'end';
  /** The token as written. */
  readonly text: string;
  readonly at: number;
  /** The content of a string or bytes literal. */
  readonly value?: string | Bytes;
}

const BLANK = /[ \t\r\n\f]+|\/\/[^\n]*/y;
const OPENING_QUOTE = /([bB][rR]?|[rR][bB]?)?("""|'''|"|')/y;
const PATTERNS: readonly { kind: Token['kind']; pattern: RegExp }[] = [
  { kind: 'word', pattern: /[A-Za-z_]\w*/y },
  { kind: 'symbol', pattern: /[=!<>]=|&&|\|\||\.(?!\d)|[-+*/%!<>?:,()[\]{}]/y },
  { kind: 'double', pattern: /\d*\.\d+(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+/y },
  { kind: 'uint', pattern: /(?:0x[\da-fA-F]+|\d+)[uU]/y },
  { kind: 'int', pattern: /0x[\da-fA-F]+|\d+/y },
  { kind: 'quotedWord', pattern: /`[\w./ -]+`/y },
];
/** Characters that mean only themselves in any string. */
const ORDINARY = /[^'"\\\r\n]+/y;
const ESCAPE =
  /\\(?:([abfnrtv\\?"'`])|[xX]([\da-fA-F]{2})|([0-3][0-7]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8}))/y;
const CONTROLS: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

function matchAt(pattern: RegExp, source: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(source);
}

/** Reads the token that starts at or after `from`. */
export function readToken(source: string, from: number): Token {
  let at = from;
  for (let blank; (blank = matchAt(BLANK, source, at));) at += blank[0].length;
  if (at >= source.length) return { kind: 'end', text: '', at };
  const opening = matchAt(OPENING_QUOTE, source, at);
  if (opening) return readText(source, opening);
  for (const { kind, pattern } of PATTERNS) {
    const match = matchAt(pattern, source, at);
    if (match) return { kind, text: match[0], at };
  }
  throw new CompileError(`syntax error: unexpected character ${JSON.stringify(source.charAt(at))}`, at);
}

function readText(source: string, opening: RegExpExecArray): Token {
  const [, prefix = '', quote = ''] = opening;
  const [isRaw, isBytes] = [/r/i.test(prefix), /b/i.test(prefix)];
  // For bytes, each character of `content` stands for one byte.
  let content = '';
  let at = opening.index + opening[0].length;
  while (!source.startsWith(quote, at)) {
    const piece = matchAt(ORDINARY, source, at)?.[0] ?? source.charAt(at);
    if (piece === '' || (quote.length === 1 && (piece === '\n' || piece === '\r'))) {
      throw new CompileError('syntax error: the string is not closed', opening.index);
    }
    if (piece === '\\' && !isRaw) {
      const escape = readEscape(source, at, isBytes);
      content += String.fromCodePoint(escape.code);
      at += escape.length;
    } else {
      content += isBytes ? Buffer.from(piece).toString('latin1') : piece;
      at += piece.length;
    }
  }
  const value = isBytes ? new Bytes(Buffer.from(content, 'latin1')) : content;
  return { kind: 'text', text: source.slice(opening.index, at + quote.length), at: opening.index, value };
}

function readEscape(source: string, at: number, isBytes: boolean): { code: number; length: number } {
  const [text, simple, hex, octal, short, long] = matchAt(ESCAPE, source, at) ?? [''];
  const length = text.length;
  if (simple !== undefined) return { code: CONTROLS[simple] ?? simple.charCodeAt(0), length };
  if (hex !== undefined) return { code: parseInt(hex, 16), length };
  if (octal !== undefined) return { code: parseInt(octal, 8), length };
  const code = parseInt(short ?? long ?? '', 16);
  if (!isBytes && (code < 0xd800 || (code > 0xdfff && code <= 0x10ffff))) return { code, length };
  const hint = "double the backslash, or write a raw string: r'...'";
  throw new CompileError(`syntax error: invalid escape ${source.slice(at, at + (length || 2))}; ${hint}`, at);
}
