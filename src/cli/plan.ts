import { Option, type Command } from 'commander';
import { planText } from '../controller/plan-text.js';
import { preview } from '../controller/preview.js';
import { systemsFor } from '../controller/systems.js';
import { connect, namespaceName, withCluster, type ClusterOptions } from './controller-options.js';

interface PlanOptions extends ClusterOptions {
  readonly namespace?: string;
  readonly output: 'text' | 'json';
}

export function define(command: Command): void {
  withCluster(command)
    .argument('<kind/name>', 'the cluster, such as foundationdbcluster/orders')
    .option(
      '-n, --namespace <name>',
      "the cluster's namespace (default: the context's, or wherever it is)",
      namespaceName,
    )
    .addOption(
      new Option('-o, --output <format>', 'how to print the plan').choices(['text', 'json']).default('text'),
    )
    .action(async (target: string, options: PlanOptions) => {
      const [, kind, name] = /^([^/]+)\/([^/]+)$/.exec(target) ?? [];
      if (kind === undefined || name === undefined) throw new Error(`"${target}" is not KIND/NAME`);
      const { namespace } = options;
      const status = await preview(await connect(options), systemsFor(options), { kind, name, namespace });
      console.log(options.output === 'json' ? JSON.stringify(status, null, 2) : planText(status));
    });
}
