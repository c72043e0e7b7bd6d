/** What `check` found, in the form from which every output is written. */
import type { Finding, Outcome } from '../engine/decision.js';
import type { Fault, Position } from '../policy/source.js';

export interface Result extends Finding {
  /** Of the offending field, or else of the object. */
  readonly position?: Position;
}

export interface ObjectReport {
  readonly file: string;
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  readonly results: readonly Result[];
}

export interface Notice extends Fault {
  /** An error means that some input could not be checked. */
  readonly severity: 'warning' | 'error';
}

export type Summary = Record<Outcome | 'objects' | 'denied' | 'passedOver' | 'unreadable', number>;

/** One format. Each method gives the text to print next, so that a large run is never held in memory. */
export interface Reporter {
  object(report: ObjectReport): string;
  end(summary: Summary, notices: readonly Notice[]): string;
}
