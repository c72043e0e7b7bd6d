/** A fault in an expression's text, found when it is compiled. */
export class CompileError extends Error {
  constructor(
    message: string,
    /** Where in the expression, in UTF-16 code units. */
    readonly offset: number,
  ) {
    super(message);
  }
}

/** The error value of CEL: `&&`, `||`, `all` and `exists` absorb it when the other side decides. */
export class EvaluationError extends Error {
  /** False where the message is known to hold nothing from the input. */
  readonly mayQuoteData: boolean;

  constructor(message: string, { mayQuoteData = true } = {}) {
    // These are values, met on ordinary paths, and a stack trace would be most of their cost.
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = limit;
    this.mayQuoteData = mayQuoteData;
  }

  /** The same error, with where it happened put first. */
  within(context: string): EvaluationError {
    return new EvaluationError(`${context}: ${this.message}`, this);
  }
}

/** Messages follow cel-go's, because the API server shows them to users. */
export function fail(message: string): never {
  throw new EvaluationError(message);
}

export function noSuchOverload(signature?: string): never {
  const message = signature === undefined ? 'no such overload' : `no such overload: ${signature}`;
  throw new EvaluationError(message, { mayQuoteData: false });
}

/** Runs `compute`, and returns the evaluation error that it raises instead of throwing it. */
export function attempt<T>(compute: () => T): T | EvaluationError {
  try {
    return compute();
  } catch (error) {
    return absorb(error);
  }
}

export function absorb(error: unknown): EvaluationError {
  if (error instanceof EvaluationError) return error;
  throw error;
}

/** Runs `check` while compiling, so that an evaluation error is a fault at `offset` in the expression. */
export function onLoad(check: () => unknown, offset: number): void {
  const outcome = attempt(check);
  if (outcome instanceof EvaluationError) throw new CompileError(outcome.message, offset);
}

export const succeeds = (compute: () => unknown): boolean => !(attempt(compute) instanceof EvaluationError);

/** Runs `compute`, and puts `context` before the message of an evaluation error. */
export function explained<T>(context: string, compute: () => T): T {
  const result = attempt(compute);
  return result instanceof EvaluationError ? fail(`${context}: ${result.message}`) : result;
}
