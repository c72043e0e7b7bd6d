/** The flags that `controller` and `plan` share. */
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Permissions } from '../controller/systems.js';
import { Client } from '../kube/client.js';
import { repeated } from './options.js';

export interface ClusterOptions extends Permissions {
  readonly kubeconfig?: string;
  readonly inCluster?: boolean;
}

export function namespaceName(text: string): string {
  if (/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(text)) return text;
  throw new InvalidArgumentError('Give the name of one namespace.');
}

export const namespaceNames = (text: string, earlier?: string[]): string[] =>
  repeated(namespaceName(text), earlier);

export const withConnection = (command: Command): Command =>
  command
    .option('--kubeconfig <file>', 'the cluster to connect to')
    .addOption(new Option('--in-cluster', "connect with the pod's service account").conflicts('kubeconfig'));

export const withCluster = (command: Command): Command =>
  withConnection(command)
    .option(
      '--manage-namespace <name>',
      'where a FoundationDB cluster that opts in may be changed; repeatable (default: nowhere)',
      namespaceNames,
    )
    .option(
      '--kubermatic-worker-name <name>',
      "the worker-name label of this seed's clusters (default: none)",
    );

export function connect({ kubeconfig, inCluster }: ClusterOptions): Promise<Client> {
  if (kubeconfig === undefined && !inCluster)
    throw new Error('name the cluster with --kubeconfig or --in-cluster');
  return Client.connect(kubeconfig);
}
