import { overload, type Library } from '../overloads.js';
import type { List } from '../values.js';
import { contains } from './operators.js';

const containsAll = (list: List, subset: List) => subset.every((item) => contains(list, item));

export const sets: Library = [
  overload('sets.contains(list<A>, list<A>): bool', containsAll),
  overload(
    'sets.equivalent(list<A>, list<A>): bool',
    (a: List, b: List) => containsAll(a, b) && containsAll(b, a),
  ),
  overload('sets.intersects(list<A>, list<A>): bool', (a: List, b: List) =>
    a.some((item) => contains(b, item)),
  ),
];
