/** The slow lane's thread. It runs the same code on the same policies as the main one. */
import { parentPort, workerData } from 'node:worker_threads';
import { compileOrigin } from '../../policy/stored-document.js';
import type { PolicySet } from '../../policy/policy-set.js';
import { answerTo, type Answer, type Question } from '../answer.js';
import { refusalFor, type Refusal } from '../refusal.js';
import { decodeReview } from '../review.js';
import { caller, type Line } from './calls.js';
import { remoteContext, type Host } from './remote-context.js';

export interface Order {
  readonly question: Question;
  readonly body: Uint8Array;
  readonly hasNewPolicies: boolean;
}

export type Outcome = Answer | Pick<Refusal, 'status' | 'message' | 'frames'>;

const call = caller<Host>(workerData as Line);

let set: PolicySet | undefined;

function carryOut({ question, body, hasNewPolicies }: Order): Outcome {
  if (hasNewPolicies) set = undefined;
  try {
    const request = decodeReview(Buffer.from(body.buffer, body.byteOffset, body.length));
    set ??= compileOrigin(call('origin'));
    return answerTo(question, set, request, remoteContext(call, request));
  } catch (error) {
    const { status, message, frames } = refusalFor(error);
    return { status, message, frames };
  }
}

parentPort?.on('message', (order: Order) => parentPort?.postMessage(carryOut(order)));
