import { chargeText } from '../cost.js';
import { succeeds } from '../errors.js';
import { overload, type Library } from '../overloads.js';
import type { Value } from '../values.js';

/** The pair that each Kubernetes type comes with: `quantity(text)` and `isQuantity(text)`, for one. */
export function parsedFromText(type: string, parse: (text: string) => Value): Library {
  const charged = (text: string) => {
    chargeText(text.length);
    return parse(text);
  };
  return [
    overload(`${type.toLowerCase()}(string): ${type}`, charged),
    overload(`is${type}(string): bool`, (text: string) => succeeds(() => charged(text))),
  ];
}

/** `compareTo`, `isLessThan` and `isGreaterThan`. */
export function comparisons(type: string, order: (a: never, b: never) => number): Library {
  return [
    overload(`(${type}).compareTo(${type}): int`, (a, b) => Math.sign(order(a, b))),
    overload(`(${type}).isLessThan(${type}): bool`, (a, b) => order(a, b) < 0),
    overload(`(${type}).isGreaterThan(${type}): bool`, (a, b) => order(a, b) > 0),
  ];
}
