/** No command touches a cluster unless one of these two flags names it. */
import { Option, type Command } from 'commander';
import { Client } from '../kube/client.js';

export interface ConnectionOptions {
  readonly kubeconfig?: string;
  readonly inCluster?: boolean;
}

export const withConnection = (command: Command, purpose = 'the cluster to connect to'): Command =>
  command
    .option('--kubeconfig <file>', purpose)
    .addOption(
      new Option('--in-cluster', "the same, with the pod's service account").conflicts('kubeconfig'),
    );

export const namesCluster = ({ kubeconfig, inCluster = false }: ConnectionOptions): boolean =>
  inCluster || kubeconfig !== undefined;

export function connect(options: ConnectionOptions): Promise<Client> {
  if (!namesCluster(options)) throw new Error('name the cluster with --kubeconfig or --in-cluster');
  return Client.connect(options.kubeconfig);
}
