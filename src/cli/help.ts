import type { Command } from 'commander';
import { EXIT } from './exit.js';

/** What each exit code means for one command. */
type Meanings = Readonly<{ ok: string; denied?: string; unusable: string }>;

/** Ends a command's help with examples of its arguments, and with its exit codes. */
export function withHelp(command: Command, examples: readonly string[], meanings: Meanings): Command {
  const codes = (Object.keys(EXIT) as (keyof Meanings)[]).flatMap((name) => {
    const meaning = meanings[name];
    return meaning === undefined ? [] : [`  ${EXIT[name]}  ${meaning}`];
  });
  const calls = examples.map((args) => `  plimsoll ${command.name()} ${args}`.trimEnd());
  return command.addHelpText('after', ['', 'Examples:', ...calls, '', 'Exit codes:', ...codes].join('\n'));
}
