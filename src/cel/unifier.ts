import { DYN, isTypeVariable, paramOf, typeOf, type Type } from './types.js';

const NEVER_NULL = new Set(['bool', 'int', 'uint', 'double', 'string', 'bytes', 'list', 'map', 'type']);

const admitsNull = (type: Type) => type.fields !== undefined || !NEVER_NULL.has(type.name);

/** A type can double with each call in a chain, so what lies deeper than this is left to evaluation. */
const MAX_DEPTH = 8;

interface Signature {
  readonly params: readonly Type[];
  readonly result: Type;
}

/** Solves the type variables of one expression. `dyn` agrees with every type, and wins over it. */
export class Unifier {
  private readonly solved = new Map<string, Type>();
  private undo: (readonly [string, Type | undefined])[] = [];
  private variableCount = 0;

  fresh(): Type {
    return typeOf(`T${this.variableCount++}`);
  }

  /** The result of a call, if the arguments fit. The signature gets variables that no other call shares. */
  apply({ params, result }: Signature, args: readonly Type[]): Type | undefined {
    const suffix = String(this.variableCount++);
    const rename = (type: Type): Type => {
      if (isTypeVariable(type)) return typeOf(type.name + suffix);
      return type.params.length === 0 ? type : { ...type, params: type.params.map(rename) };
    };
    return this.agree(args, params.map(rename)) ? this.resolve(rename(result)) : undefined;
  }

  /** Makes the two lists agree pair by pair, or changes nothing and returns false. */
  agree(left: readonly Type[], right: readonly Type[]): boolean {
    this.undo = [];
    if (this.unifyAll(left, right)) return true;
    for (const [name, previous] of this.undo.reverse()) {
      if (previous) this.solved.set(name, previous);
      else this.solved.delete(name);
    }
    return false;
  }

  /** The type that holds both, or undefined if they disagree. */
  join(a: Type, b: Type): Type | undefined {
    return this.agree([a], [b]) ? wider(this.resolve(a), this.resolve(b)) : undefined;
  }

  /** Puts in what is known of each variable, and `unknown`, if given, for the rest. */
  resolve(type: Type, unknown?: Type, depth = 0): Type {
    if (depth > MAX_DEPTH) return DYN;
    const solution = this.solved.get(type.name);
    if (solution) return this.resolve(solution, unknown, depth);
    if (type.params.length === 0) return unknown && isTypeVariable(type) ? unknown : type;
    return { ...type, params: type.params.map((param) => this.resolve(param, unknown, depth + 1)) };
  }

  private unifyAll(left: readonly Type[], right: readonly Type[]): boolean {
    return left.length === right.length && left.every((type, i) => this.unify(type, right[i] ?? DYN));
  }

  private unify(a: Type, b: Type): boolean {
    if (isTypeVariable(b)) return this.bind(b, a);
    if (isTypeVariable(a)) return this.bind(a, b);
    if (a.name === 'dyn' || b.name === 'dyn') return true;
    if (a.name === 'null_type' || b.name === 'null_type') return admitsNull(a) && admitsNull(b);
    return a.name === b.name && (a.name === 'type' || this.unifyAll(a.params, b.params));
  }

  private bind(variable: Type, type: Type): boolean {
    if (type.name === variable.name) return true;
    const known = this.solved.get(variable.name);
    if (known && !this.unify(type, known)) return false;
    const solution = known ? wider(this.resolve(type), this.resolve(known)) : this.resolve(type);
    if (!mentions(solution, variable)) {
      this.undo.push([variable.name, known]);
      this.solved.set(variable.name, solution);
    }
    return true;
  }
}

const mentions = (type: Type, variable: Type): boolean =>
  type.name === variable.name || type.params.some((param) => mentions(param, variable));

/** Of two types that agree, the one that says less. */
function wider(a: Type, b: Type): Type {
  if (a.name === 'dyn' || b.name === 'dyn') return DYN;
  if (a.name !== b.name) return a.name === 'null_type' || isTypeVariable(a) ? b : a;
  if (a.fields && a.fields === b.fields) return a;
  if (a.name === 'type') return a;
  return typeOf(a.name, ...a.params.map((param, i) => wider(param, paramOf(b, i))));
}
