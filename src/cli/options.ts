/** Flags and flag values that several commands share. */
import { InvalidArgumentError, type Command } from 'commander';

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const upTo =
  (most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 0 to ${most}.`);
  };

/** Adds the flags that make up `LoadOptions`. */
export const withPolicies = (command: Command, otherwise = '"packs", all of them'): Command =>
  command
    .option(
      '-p, --policies <path>',
      `a policy file, a folder or a shipped pack; repeatable (default: ${otherwise})`,
      repeated,
    )
    .option('--settings <file>', "overrides of the policies' params and actions");
