import { CommanderError } from 'commander';
import { EXIT } from './exit.js';
import { runProgram } from './program.js';

export async function main(args: readonly string[]): Promise<void> {
  // A reader such as `head` may leave early. The exit code must still be the verdict.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });

  try {
    await runProgram(args);
  } catch (error) {
    // Commander has printed its own message, or the help that was asked for.
    const isReported = error instanceof CommanderError;
    if (!isReported)
      console.error((error instanceof Error ? error.message : String(error)).replace(/^/gm, 'error: '));
    process.exitCode = isReported && error.exitCode === 0 ? EXIT.ok : EXIT.unusable;
  }
}
