import type { Readable } from 'node:stream';

/**
 * The whole lines of a stream. `node:readline` would do, but on Node.js 20 it ends the process if the
 * stream fails after a loop over it was left early, as the loop over an expired watch is.
 */
export async function* linesOf(stream: Readable): AsyncGenerator<string> {
  let begun = '';
  for await (const text of stream.setEncoding('utf8') as AsyncIterable<string>) {
    const [first = '', ...rest] = text.split('\n');
    const lines = [begun + first, ...rest];
    begun = lines.pop() ?? '';
    yield* lines;
  }
}
