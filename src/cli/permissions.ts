import type { Command } from 'commander';
import { names, namespaceName } from './flag-values.js';

/** Adds the flags that make up `Permissions`, which `controller` and `plan` share. */
export const withPermissions = (command: Command): Command =>
  command
    .option(
      '--manage-namespace <name>',
      'where a FoundationDB cluster that opts in may be changed; repeatable (default: nowhere)',
      names(namespaceName),
    )
    .option(
      '--kubermatic-worker-name <name>',
      "the worker-name label of this seed's clusters (default: none)",
    );
