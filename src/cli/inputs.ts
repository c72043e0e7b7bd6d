import type { Command } from 'commander';
import type { Listener } from '../manifests/inputs.js';
import { noticeLine } from '../report/wording.js';
import { repeated } from './flag-values.js';
import { withPolicies } from './options.js';

export const PATHS = 'files, folders, or - for standard input';

/** Adds the flags that make up `InputOptions`. */
export const withInputs = (command: Command): Command =>
  withPolicies(command)
    .option('-n, --namespace <name>', 'the namespace of objects that name none', 'default')
    .option('--crds <path>', 'a file or folder of CustomResourceDefinitions; repeatable', repeated)
    .option('--exclude <pattern>', 'files and folders to leave out, with * and **; repeatable', repeated);

/** For the commands whose output has no place for trouble with the input. */
export const LOG: Listener = {
  notice: (notice) => void process.stderr.write(noticeLine(notice)),
  passOver: () => undefined,
};
