import { EvaluationError } from './errors.js';

/** The API server's limit for one expression. A unit is about one field access or call. */
const EXPRESSION_COST_LIMIT = 1_000_000;

/** What a series of expressions may still spend together. */
export interface Budget {
  remaining: number;
}

/** Not an `EvaluationError`, so that no operator absorbs it before it reaches `metered`. */
const exhausted = new Error('the cost limit was passed outside any evaluation');

/** Likewise, on its way to `ifQuick`. */
const overrun = new Error('the work takes longer than its caller can wait');

// Evaluation is synchronous, so one meter serves all expressions and no function has to pass it on.
const meter = { remaining: Infinity, patience: Infinity };

/** Counts work that has no limit of its own, and so no say in a verdict. */
export function tally(units: number): void {
  if ((meter.patience -= units) < 0) throw overrun;
}

export function charge(units: number): void {
  tally(units);
  if ((meter.remaining -= units) < 0) throw exhausted;
}

/** Charges for reading or building text of this length. */
export function chargeText(length: number): void {
  charge(length / 10);
}

/** Runs one expression under its own limit, and takes what it spent from `budget`. */
export function metered<Input, Output>(run: (input: Input) => Output, input: Input, budget: Budget): Output {
  const outer = meter.remaining;
  meter.remaining = EXPRESSION_COST_LIMIT;
  try {
    return run(input);
  } catch (error) {
    if (error !== exhausted) throw error;
    throw new EvaluationError('operation cancelled: actual cost limit exceeded', { mayQuoteData: false });
  } finally {
    budget.remaining -= EXPRESSION_COST_LIMIT - Math.max(meter.remaining, -1);
    meter.remaining = outer;
  }
}

/** Runs a computation that has no effects, but gives it up once it has taken more than `units`. */
export function ifQuick<Output>(units: number, compute: () => Output): Output | undefined {
  meter.patience = units;
  try {
    return compute();
  } catch (error) {
    if (error !== overrun) throw error;
    return undefined;
  } finally {
    meter.patience = Infinity;
  }
}
