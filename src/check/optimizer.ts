import { setFlagsFromString } from 'node:v8';

/** For work that is over before V8's optimizer could pay off, and that would share its processor with it. */
export function withoutOptimizer<Result>(work: () => Result): Result {
  setFlagsFromString('--no-opt');
  try {
    return work();
  } finally {
    setFlagsFromString('--opt');
  }
}
