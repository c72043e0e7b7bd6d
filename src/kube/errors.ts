import type { Logger } from 'pino';

/** An Event's message may have 1,024 bytes. */
const MAX_MESSAGE = 900;

export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.length > MAX_MESSAGE ? `${message.slice(0, MAX_MESSAGE)}…` : message;
}

const REPEAT_MS = 60_000;

/** For a fault that is met again every few seconds: the same words are logged once a minute. */
export function warnSparingly(log: Logger): (error: unknown) => void {
  let last = { message: '', at: 0 };
  return (error) => {
    const message = messageOf(error);
    if (message === last.message && Date.now() - last.at < REPEAT_MS) return;
    last = { message, at: Date.now() };
    log.warn(message);
  };
}
