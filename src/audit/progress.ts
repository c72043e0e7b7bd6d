const ERASE_LINE = '\r\x1b[K';

/** In a log, where a line cannot be redrawn. */
const QUIET_MS = 5000;

/** How far a scan has come: a line for each kind, and word from a long one while it lasts. */
export class Progress {
  private lastAt = performance.now();
  private isDrawn = false;

  /** @param redraws whether `stream` is a terminal that nothing else is writing to */
  constructor(
    private readonly stream: NodeJS.WritableStream,
    private readonly redraws: boolean,
  ) {}

  advance(label: string, count: number, remaining: number | undefined): void {
    const text = `${label}: ${count}${remaining === undefined ? '' : ` of ${count + remaining}`}…`;
    if (this.redraws) {
      this.stream.write(ERASE_LINE + text);
      this.isDrawn = true;
    } else if (performance.now() - this.lastAt >= QUIET_MS) this.say(text);
  }

  finish(label: string, count: number): void {
    this.clear();
    this.say(`${label}: ${count}`);
  }

  clear(): void {
    if (this.isDrawn) this.stream.write(ERASE_LINE);
    this.isDrawn = false;
  }

  private say(line: string): void {
    this.lastAt = performance.now();
    this.stream.write(`${line}\n`);
  }
}
