import { dottedName, type Expr, type Item } from './ast.js';
import { attempt, CompileError, EvaluationError } from './errors.js';
import { readToken, type Token } from './lexer.js';
import { expandMacro } from './macros.js';
import { double, int, uint } from './values.js';

/** Both limits are the API server's. They also keep every later pass within the stack. */
export const MAX_EXPRESSION_LENGTH = 100_000;
const MAX_NESTING = 250;

const CONSTANTS = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);
const RESERVED = new Set(
  'as break const continue else for function if import in let loop package namespace return var void while'.split(
    ' ',
  ),
);
/** The binary operators that bind tighter than `&&`, loosest first. */
const PRECEDENCE = [
  ['<', '<=', '>', '>=', '==', '!=', 'in'],
  ['+', '-'],
  ['*', '/', '%'],
];

export function parse(source: string): Expr {
  if (source.length > MAX_EXPRESSION_LENGTH) {
    throw new CompileError(`the expression is longer than ${MAX_EXPRESSION_LENGTH} characters`, 0);
  }
  return new Parser(source).whole();
}

const operator = (name: string, at: number, ...args: Expr[]): Expr => ({ kind: 'call', name, args, at });

class Parser {
  private token: Token;
  private depth = 0;

  constructor(private readonly source: string) {
    this.token = readToken(source, 0);
  }

  whole(): Expr {
    const expr = this.conditional();
    return this.token.kind === 'end' ? expr : this.unexpected('an operator');
  }

  private conditional(): Expr {
    const outer = this.descend();
    let expr = this.logical('||');
    const { at } = this.token;
    if (this.accept('?')) {
      const whenTrue = this.logical('||');
      this.expect(':');
      expr = operator('_?_:_', at, expr, whenTrue, this.conditional());
    }
    this.depth = outer;
    return expr;
  }

  /** A chain of `||` or `&&` is one node, so that a long one adds no depth. */
  private logical(symbol: '||' | '&&'): Expr {
    const operand = () => (symbol === '||' ? this.logical('&&') : this.binary(0));
    const first = operand();
    const { at } = this.token;
    const args = [first];
    while (this.accept(symbol)) args.push(operand());
    return args.length === 1 ? first : { kind: 'call', name: `_${symbol}_`, args, at };
  }

  private binary(level: number): Expr {
    const symbols = PRECEDENCE[level];
    if (symbols === undefined) return this.unary();
    const outer = this.depth;
    let left = this.binary(level + 1);
    while (symbols.includes(this.token.text)) {
      const { text, at } = this.advance();
      this.descend();
      left = operator(text === 'in' ? '@in' : `_${text}_`, at, left, this.binary(level + 1));
    }
    this.depth = outer;
    return left;
  }

  private unary(): Expr {
    const { text, at } = this.token;
    if (text !== '!' && text !== '-') return this.member(this.primary());
    let count = 0;
    while (this.accept(text)) count++;
    const isOdd = count % 2 === 1;
    // The sign belongs to the literal, or the smallest int could not be written.
    if (text === '-' && isOdd && (this.token.kind === 'int' || this.token.kind === 'double')) {
      return this.member(this.number(-1));
    }
    const operand = this.member(this.primary());
    return isOdd ? operator(`${text}_`, at, operand) : operand;
  }

  private member(primary: Expr): Expr {
    const outer = this.depth;
    let expr = primary;
    for (let next = this.suffix(expr); next; next = this.suffix(expr)) {
      this.descend();
      expr = next;
    }
    this.depth = outer;
    return expr;
  }

  private suffix(operand: Expr): Expr | undefined {
    const { at, text } = this.token;
    if (this.accept('.')) return this.selection(operand);
    if (this.accept('[')) {
      const { optional, value: index } = this.item();
      this.expect(']');
      return { kind: 'index', operand, index, optional, at };
    }
    const type = text === '{' ? dottedName(operand) : undefined;
    if (type === undefined) return undefined;
    this.advance();
    const items = this.sequence('}', () => {
      const optional = this.accept('?');
      const field = this.fieldName();
      this.expect(':');
      return { optional, field, value: this.conditional() };
    });
    return { kind: 'struct', type, items, at: operand.at };
  }

  private selection(operand: Expr): Expr {
    const optional = this.accept('?');
    const { at } = this.token;
    const field = this.fieldName();
    if (optional || !this.accept('('))
      return { kind: 'select', operand, field, mode: optional ? 'optional' : 'get', at };
    return expandMacro({ kind: 'call', name: field, target: operand, args: this.arguments(), at });
  }

  private primary(): Expr {
    const { kind, text, at, value } = this.token;
    if (kind === 'int' || kind === 'uint' || kind === 'double') return this.number(1);
    if (text === '-') {
      this.advance();
      return this.token.kind === 'int' || this.token.kind === 'double'
        ? this.number(-1)
        : this.unexpected('a number');
    }
    const constant = value ?? CONSTANTS.get(text);
    if (constant !== undefined) {
      this.advance();
      return { kind: 'literal', value: constant, at };
    }
    if (this.accept('[')) return { kind: 'list', items: this.sequence(']', () => this.item()), at };
    if (this.accept('{')) return { kind: 'map', items: this.sequence('}', () => this.entry()), at };
    if (!this.accept('(')) return this.nameOrCall();
    const inner = this.conditional();
    this.expect(')');
    return inner;
  }

  private nameOrCall(): Expr {
    const root = this.accept('.') ? '.' : '';
    const { kind, text, at } = this.token;
    if (kind !== 'word') return this.unexpected('a value');
    if (RESERVED.has(text)) throw new CompileError(`syntax error: '${text}' is a reserved word`, at);
    this.advance();
    if (!this.accept('(')) return { kind: 'name', name: root + text, at };
    return expandMacro({ kind: 'call', name: text, args: this.arguments(), at });
  }

  private number(sign: 1 | -1): Expr {
    const { kind, text, at } = this.advance();
    const value = attempt(() => {
      if (kind === 'double') return double(sign * Number(text));
      return kind === 'uint' ? uint(BigInt(text.slice(0, -1))) : int(BigInt(sign) * BigInt(text));
    });
    if (value instanceof EvaluationError || value === sign * Infinity) {
      throw new CompileError(`syntax error: the ${kind} is out of range`, at);
    }
    return { kind: 'literal', value, at };
  }

  private fieldName(): string {
    const { kind, text } = this.token;
    if (kind === 'quotedWord') return this.advance().text.slice(1, -1);
    return kind === 'word' && text !== 'in' && !CONSTANTS.has(text)
      ? this.advance().text
      : this.unexpected('a field name');
  }

  private item(): Item {
    return { optional: this.accept('?'), value: this.conditional() };
  }

  private entry(): Item & { key: Expr } {
    const { optional, value: key } = this.item();
    this.expect(':');
    return { optional, key, value: this.conditional() };
  }

  private arguments(): Expr[] {
    if (this.accept(')')) return [];
    const args = [this.conditional()];
    while (this.accept(',')) args.push(this.conditional());
    this.expect(')');
    return args;
  }

  /** Items up to `closer`, with commas between them and perhaps after the last. */
  private sequence<T>(closer: string, read: () => T): T[] {
    const items: T[] = [];
    while (this.token.text !== closer) {
      items.push(read());
      if (!this.accept(',')) break;
    }
    this.expect(closer);
    return items;
  }

  /** Goes one level deeper, and returns the depth to come back to. */
  private descend(): number {
    if (this.depth < MAX_NESTING) return this.depth++;
    throw new CompileError(`the expression nests deeper than ${MAX_NESTING} levels`, this.token.at);
  }

  private advance(): Token {
    const token = this.token;
    this.token = readToken(this.source, token.at + token.text.length);
    return token;
  }

  private accept(symbol: string): boolean {
    if (this.token.text !== symbol) return false;
    this.advance();
    return true;
  }

  private expect(symbol: string): void {
    if (!this.accept(symbol)) this.unexpected(`'${symbol}'`);
  }

  private unexpected(wanted: string): never {
    const { kind, text, at } = this.token;
    const found = kind === 'end' ? 'the end of the expression' : `'${text.slice(0, 40)}'`;
    throw new CompileError(`syntax error: expected ${wanted}, found ${found}`, at);
  }
}
