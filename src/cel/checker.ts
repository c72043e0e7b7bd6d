import { dottedName } from './ast.js';
import type { Call, Expr, Index, Item, Macro, Name, Select, StructLiteral } from './ast.js';
import { resolveCall, resolveGlobal, type Environment } from './environment.js';
import { CompileError } from './errors.js';
import { checkFormatCall } from './library/string-format.js';
import { checkLiterals, type Overload } from './overloads.js';
import { didYouMean } from './suggest.js';
import { BOOL, DYN, formatType, INT, isTypeVariable, listType, mapType, optionalType } from './types.js';
import { isObjectType, JSON_PATCH, paramOf, STRING, typeOf, type Type } from './types.js';
import { Unifier } from './unifier.js';
import { typeNameOf } from './values.js';

export interface Checked {
  readonly type: Type;
  /** For each call, the overloads that its arguments' types leave possible. */
  readonly overloads: ReadonlyMap<Call, readonly Overload[]>;
  /** Each variable that is read, followed by the fields selected from it: `['object', 'spec', 'size']`. */
  readonly reads: readonly (readonly string[])[];
}

type Locals = ReadonlyMap<string, Type>;

/** Finds unknown names and calls that could never succeed. What is `dyn` is left to evaluation. */
export function check<Input>(expr: Expr, environment: Environment<Input>): Checked {
  const checker = new Checker(environment);
  const type = checker.types.resolve(checker.infer(expr, new Map()), DYN);
  return { type, overloads: checker.overloads, reads: [...checker.reads.values()] };
}

class Checker<Input> {
  readonly types = new Unifier();
  readonly overloads = new Map<Call, readonly Overload[]>();
  readonly reads = new Map<Expr, readonly string[]>();
  private readonly itemTypes = new Map<Expr, Type>();
  /** The arguments of `format()` are the one place where the API server lets a literal mix types. */
  private formatDepth = 0;

  constructor(private readonly environment: Environment<Input>) {}

  infer(expr: Expr, locals: Locals): Type {
    switch (expr.kind) {
      case 'literal':
        return typeOf(typeNameOf(expr.value));
      case 'name':
        return locals.get(expr.name) ?? this.global(expr, locals) ?? this.unknownName(expr);
      case 'select':
        return this.select(expr, locals);
      case 'index':
        return this.index(expr, locals);
      case 'call':
        return this.call(expr, locals);
      case 'macro':
        return this.macro(expr, locals);
      case 'struct':
        return this.struct(expr, locals);
      case 'list':
        return listType(this.common(expr.items, locals));
      case 'map': {
        const keys = expr.items.map(({ key }) => ({ value: key, optional: false }));
        return mapType(this.common(keys, locals), this.common(expr.items, locals));
      }
    }
  }

  private known(expr: Expr, locals: Locals): Type {
    const type = this.types.resolve(this.infer(expr, locals));
    return isTypeVariable(type) ? DYN : type;
  }

  private expect(expr: Expr, wanted: Type, locals: Locals): Type {
    const type = this.infer(expr, locals);
    if (this.types.agree([type], [wanted])) return this.types.resolve(wanted);
    throw new CompileError(`expected ${this.format(wanted)}, found ${this.format(type)}`, expr.at);
  }

  private format(type: Type): string {
    return formatType(this.types.resolve(type, DYN));
  }

  private global(expr: Expr, locals: Locals): Type | undefined {
    const global = resolveGlobal(expr, this.environment, locals);
    if (global) this.reads.set(expr, [global.name]);
    return global?.type;
  }

  private unknownName(expr: Name, written = expr.name): never {
    const { refused, variables } = this.environment;
    const reason =
      refused?.get(expr.name) ?? `unknown variable '${written}'${didYouMean(written, variables.keys())}`;
    throw new CompileError(reason, expr.at);
  }

  private select(expr: Select, locals: Locals): Type {
    const { operand, field, mode } = expr;
    let type = this.global(expr, locals);
    let isOptional = mode === 'optional';
    if (type === undefined) {
      if (operand.kind === 'name' && this.isNamespace(operand, locals)) {
        this.unknownName(operand, `${operand.name}.${field}`);
      }
      let container = this.known(operand, locals);
      if (container.name === 'optional_type') [container, isOptional] = [paramOf(container), true];
      type = this.fieldType(container, field, expr.at);
      const path = this.reads.get(operand);
      if (path && this.reads.delete(operand)) this.reads.set(expr, [...path, field]);
    }
    return mode === 'test' ? BOOL : isOptional ? optionalType(type) : type;
  }

  /** Whether a name such as `variables` exists only as the first part of dotted names. */
  private isNamespace({ name }: Name, locals: Locals): boolean {
    const { variables } = this.environment;
    if (locals.has(name) || variables.has(name)) return false;
    return [...variables.keys()].some((known) => known.startsWith(`${name}.`));
  }

  private fieldType(container: Type, field: string, at: number): Type {
    const { fields, name } = container;
    const type = fields ? fields.get(field) : paramOf(container, 1);
    if (type === undefined)
      throw new CompileError(`unknown field '${field}'${didYouMean(field, fields?.keys() ?? [])}`, at);
    if (fields || name === 'map' || name === 'dyn' || isObjectType(container) || isTypeVariable(container))
      return type;
    throw new CompileError(`${this.format(container)} has no fields`, at);
  }

  private index({ operand, index, optional, at }: Index, locals: Locals): Type {
    const outer = this.known(operand, locals);
    const container = outer.name === 'optional_type' ? paramOf(outer) : outer;
    if (!['list', 'map', 'dyn'].includes(container.name) && !isTypeVariable(container)) {
      throw new CompileError(`${this.format(container)} cannot be indexed`, at);
    }
    const isList = container.name === 'list';
    this.expect(index, isList ? INT : paramOf(container), locals);
    const item = paramOf(container, isList ? 0 : 1);
    return optional || container !== outer ? optionalType(item) : item;
  }

  private call(expr: Call, locals: Locals): Type {
    if (expr.name === '_&&_' || expr.name === '_||_') {
      for (const arg of expr.args) this.expect(arg, BOOL, locals);
      return BOOL;
    }
    const { functions } = this.environment;
    const { name, args, overloads, isMethod } = resolveCall(expr, functions);
    if (!functions.has(name)) this.unknownFunction(expr, locals);
    if (name === 'format') this.formatDepth++;
    const argTypes = args.map((arg) => this.infer(arg, locals));
    if (name === 'format') this.formatDepth--;

    const results = overloads.map((candidate) => this.types.apply(candidate, argTypes));
    const fitting = overloads.filter((_, i) => results[i]);
    const first = results.find(Boolean);
    if (first === undefined) {
      const shown = argTypes.map((type) => this.format(type));
      const receiver = isMethod ? `${shown.shift() ?? ''}.` : '';
      const called = name.replace(/^[_@]|_$/g, '');
      throw new CompileError(`no overload of '${called}' fits ${receiver}(${shown.join(', ')})`, expr.at);
    }
    this.overloads.set(expr, fitting);
    checkLiterals(fitting, args, expr.at);
    if (name === 'format' && this.environment.uniformLiterals) checkFormatCall(expr, this.itemTypes);
    const differs = (other: Type | undefined) =>
      other && other !== first && formatType(other) !== formatType(first);
    return results.some(differs) ? DYN : first;
  }

  private unknownFunction({ name, target, at }: Call, locals: Locals): never {
    const { functions, refused } = this.environment;
    const isQualified = target?.kind === 'name' && !locals.has(target.name) && !this.global(target, locals);
    // A fault in the receiver, such as a refused name, explains more than the unknown method does.
    if (target && (!isQualified || refused?.has(target.name))) this.infer(target, locals);
    const written = isQualified ? `${dottedName(target) ?? ''}.${name}` : name;
    throw new CompileError(`unknown function '${written}'${didYouMean(written, functions.keys())}`, at);
  }

  private macro({ name, range, variables, filter, body }: Macro, outer: Locals): Type {
    const isOptional = name === 'optMap' || name === 'optFlatMap';
    const container = isOptional
      ? this.expect(range, optionalType(this.types.fresh()), outer)
      : this.known(range, outer);
    if (!isOptional && !['list', 'map', 'dyn'].includes(container.name)) {
      throw new CompileError(`${this.format(container)} cannot be iterated`, range.at);
    }
    const isIndexed = container.name === 'list' && variables.length === 2;
    const bound = isIndexed ? [INT, paramOf(container)] : container.params;
    const locals = new Map([
      ...outer,
      ...variables.map((variable, i) => [variable, bound[i] ?? DYN] as const),
    ]);
    if (filter) this.expect(filter, BOOL, locals);
    switch (name) {
      case 'all':
      case 'exists':
      case 'existsOne':
        return this.expect(body, BOOL, locals);
      case 'filter':
      case 'sortBy':
        this.expect(body, name === 'filter' ? BOOL : DYN, locals);
        return listType(paramOf(container));
      case 'map':
        return listType(this.infer(body, locals));
      case 'transformMap':
        return mapType(bound[0] ?? DYN, this.infer(body, locals));
      case 'transformMapEntry':
        return this.expect(body, mapType(this.types.fresh(), this.types.fresh()), locals);
      case 'optMap':
        return optionalType(this.infer(body, locals));
      case 'optFlatMap':
        return this.expect(body, optionalType(this.types.fresh()), locals);
    }
  }

  private struct({ type, items, at }: StructLiteral, locals: Locals): Type {
    const struct = type === JSON_PATCH.name ? JSON_PATCH : typeOf(type);
    if (struct !== JSON_PATCH && !isObjectType(struct)) throw new CompileError(`unknown type '${type}'`, at);
    if (!this.environment.patchTypes) throw new CompileError(`${type}{} can be built only in a mutation`, at);
    for (const { field, value, optional } of items) {
      const wanted = this.fieldType(struct, field, value.at);
      this.expect(value, optional ? optionalType(wanted) : wanted, locals);
    }
    // Elsewhere than in the API server's formats, these are maps like any other.
    return this.environment.uniformLiterals ? struct : mapType(STRING, DYN);
  }

  /** The type that all items of a literal share. */
  private common(items: readonly Item[], locals: Locals): Type {
    let common: Type | undefined;
    for (const { value, optional } of items) {
      const type = optional
        ? paramOf(this.expect(value, optionalType(this.types.fresh()), locals))
        : this.infer(value, locals);
      this.itemTypes.set(value, type);
      const joined = common ? this.types.join(common, type) : type;
      if (common && !joined && this.environment.uniformLiterals && this.formatDepth === 0) {
        throw new CompileError(
          `expected ${this.format(common)} like the items before, found ${this.format(type)}`,
          value.at,
        );
      }
      common = joined ?? DYN;
    }
    return common ?? this.types.fresh();
  }
}
