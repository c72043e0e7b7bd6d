/** How cel-go words a call whose arguments fit no overload. The API server shows these words to users. */
import type { ResolvedCall } from './environment.js';
import { typeNameOf, type Value } from './values.js';

const UNEXPLAINED = new Set(['!_', '-_', '@in', 'contains', 'startsWith', 'endsWith']);
const TAKES_PATTERN = new Set(['matches', 'find', 'findAll']);

/** These ask their first argument to do the work, and are named only if it cannot. */
const DELEGATED = /^_.+_$|^(?:size|matches)$/;

/** These types take any call, and refuse it without its name. */
const RECEIVERS = new Set(['string', 'google.protobuf.Timestamp', 'google.protobuf.Duration']);

/** What follows `no such overload`, if anything. */
export function describeMismatch(
  { name, args, overloads }: ResolvedCall,
  values: readonly Value[],
): string | undefined {
  if (UNEXPLAINED.has(name) || (TAKES_PATTERN.has(name) && args[1]?.kind === 'literal')) return undefined;
  const types = values.map(typeNameOf);
  if (!DELEGATED.test(name)) return `${name}(${types.join(', ')})`;
  const [first = ''] = types;
  return RECEIVERS.has(first) || overloads.some(({ params }) => params[0]?.name === first) ? undefined : name;
}
