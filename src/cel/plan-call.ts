import { charge } from './cost.js';
import { equals } from './equality.js';
import { absorb, noSuchOverload, type EvaluationError } from './errors.js';
import { Optional } from './optional.js';
import type { Overload } from './overloads.js';
import type { Step } from './planner.js';
import { isTypeVariable, paramOf, type Type } from './types.js';
import { isList, typeNameOf, type Value } from './values.js';

/** cel-go names the argument types in its error for every function but these. */
const UNNAMED_IN_ERRORS = /^[_@!-]|^(?:size|matches)$/;

export function planCall<Input>(
  name: string,
  overloads: readonly Overload[],
  args: readonly Step<Input>[],
): Step<Input> {
  return planSpecialForm(name, args) ?? planStrictCall(name, overloads, args);
}

export const asBool = (value: Value): boolean => (typeof value === 'boolean' ? value : noSuchOverload());

/** The calls that do not evaluate all their arguments, or that take any types. */
function planSpecialForm<Input>(name: string, args: readonly Step<Input>[]): Step<Input> | undefined {
  const [a, b, c] = args;
  if (!a || !b) return undefined;
  switch (name) {
    case '_&&_':
      return planLogic(args, false);
    case '_||_':
      return planLogic(args, true);
    case '_?_:_':
      return c && ((input) => (asBool(a(input)) ? b(input) : c(input)));
    case '_==_':
    case '_!=_': {
      const wanted = name === '_==_';
      return (input) => {
        charge(1);
        return equals(a(input), b(input)) === wanted;
      };
    }
    case 'or':
    case 'orValue':
      return (input) => {
        const optional = a(input);
        if (!(optional instanceof Optional)) return noSuchOverload();
        if (optional.value === undefined) return b(input);
        return name === 'or' ? optional : optional.value;
      };
    default:
      return undefined;
  }
}

/** One operand that is `decisive` settles the result, even if an earlier one failed. */
function planLogic<Input>(operands: readonly Step<Input>[], decisive: boolean): Step<Input> {
  return (input) => {
    let failure: EvaluationError | undefined;
    for (const operand of operands) {
      try {
        if (asBool(operand(input)) === decisive) return decisive;
      } catch (error) {
        const absorbed = absorb(error);
        failure ??= absorbed;
        charge(1);
      }
    }
    if (failure) throw failure;
    return !decisive;
  };
}

function planStrictCall<Input>(
  name: string,
  overloads: readonly Overload[],
  args: readonly Step<Input>[],
): Step<Input> {
  const candidates = overloads.map(({ params, run }) => ({ guards: params.map(guardFor), run }));
  return (input) => {
    const values = args.map((arg) => arg(input));
    charge(1);
    for (const { guards, run } of candidates) {
      if (guards.every((admits, i) => admits(values[i] ?? null))) return run(...values);
    }
    return noSuchOverload(
      UNNAMED_IN_ERRORS.test(name) ? undefined : `${name}(${values.map(typeNameOf).join(', ')})`,
    );
  };
}

/** As in cel-go, a list is judged by its first item; functions check the others as they go. */
function guardFor(type: Type): (value: Value) => boolean {
  const { name } = type;
  if (name === 'dyn' || isTypeVariable(type)) return () => true;
  if (name !== 'list') return (value) => typeNameOf(value) === name;
  const admitsItem = guardFor(paramOf(type));
  return (value) => isList(value) && (value[0] === undefined || admitsItem(value[0]));
}
