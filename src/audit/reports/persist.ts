import { pause } from '../../kube/time-limit.js';

const RETRY_MS = { first: 500, most: 60_000 };

/** Runs `step` over and over until `signal` aborts, and waits ever longer while it fails or ends at once. */
export async function persist(
  signal: AbortSignal,
  step: () => Promise<void>,
  onError: (error: unknown) => void,
): Promise<void> {
  for (let delay = RETRY_MS.first; !signal.aborted; delay = Math.min(delay * 2, RETRY_MS.most)) {
    const started = performance.now();
    await step().catch((error: unknown) => signal.aborted || onError(error));
    if (performance.now() - started > RETRY_MS.most / 2) delay = RETRY_MS.first;
    await pause(delay, signal);
  }
}
