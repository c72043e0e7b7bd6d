import type { IncomingMessage } from 'node:http';
import { Refusal } from './review.js';

/** Two objects of 3 MiB, each of whose bytes the API server may escape into six, and room for other webhooks' patches. */
export const MAX_BODY_BYTES = 40 * 1024 * 1024;

export function readBody(request: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const parts: Buffer[] = [];
    let length = 0;
    const refuse = () => {
      parts.length = 0;
      reject(new Refusal(413, `the body is larger than ${MAX_BODY_BYTES / 2 ** 20} MiB`));
    };
    if (Number(request.headers['content-length']) > MAX_BODY_BYTES) {
      refuse();
      return;
    }
    request.on('data', (part: Buffer) => {
      if ((length += part.length) > MAX_BODY_BYTES) refuse();
      else parts.push(part);
    });
    request.on('end', () =>
      resolve((parts.length === 1 ? (parts[0] ?? '') : Buffer.concat(parts)).toString()),
    );
    request.on('error', () => reject(new Refusal(400, 'the body ended early')));
  });
}
