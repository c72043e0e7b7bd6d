import { InvalidArgumentError, Option, type Command } from 'commander';
import type { LoadOptions } from '../manifests/policy-files.js';
import { logLevelOption } from './log.js';
import { upTo, withPolicies } from './options.js';

export interface ServeOptions extends LoadOptions {
  readonly host: string;
  readonly port: number;
  readonly kubeconfig?: string;
  readonly inCluster?: boolean;
  readonly registerUrl?: URL;
  readonly registerService?: Located;
  readonly owner?: string;
  readonly excludeNamespaces: readonly string[];
  readonly gitopsNamespaces: readonly string[];
  readonly tlsSecret: string;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly tlsCa?: string;
  readonly drain: number;
  readonly logLevel: string;
}

interface Located {
  readonly namespace: string;
  readonly name: string;
}

const LABEL = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;

const GITOPS_NAMESPACES = ['argocd', 'openshift-gitops', 'flux-system'];

export const withServeOptions = (command: Command): Command =>
  withPolicies(command)
    .option('--host <host>', 'the address to listen on', '127.0.0.1')
    .option('--port <port>', 'the port to listen on; 0 takes a free one', upTo(65535), 8443)
    .option('--drain <seconds>', 'how long to go on serving, unready, after SIGTERM', upTo(3600), 3)
    .addOption(logLevelOption())
    .optionsGroup('With a cluster:')
    .option('--kubeconfig <file>', 'register with this cluster, and watch its Policies')
    .addOption(new Option('--in-cluster', "the same, with the pod's service account").conflicts('kubeconfig'))
    .option(
      '--register-url <url>',
      'where the API server reaches this server (default: its own address)',
      httpsUrl,
    )
    .option('--register-service <namespace/name>', 'or else the Service, on port 443', located)
    .option('--owner <name>', 'the ClusterRole whose deletion removes the registration')
    .option(
      '--exclude-namespaces <names>',
      "register nothing for these, as for kube-system and Plimsoll's own",
      names,
      [],
    )
    .option(
      '--gitops-namespaces <names>',
      'register only the shipped packs for these',
      names,
      GITOPS_NAMESPACES,
    )
    .optionsGroup('Certificate:')
    .option(
      '--tls-secret <name>',
      "with a cluster, the Secret in Plimsoll's namespace that replicas share",
      'plimsoll-tls',
    )
    .option('--tls-cert <file>', 'a PEM certificate to use instead, reloaded when it changes')
    .option('--tls-key <file>', "the certificate's key")
    .option('--tls-ca <file>', 'the authority for the API server to trust (default: the certificate)');

function httpsUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'https:' && url.search + url.hash + url.username === '') return url;
  throw new InvalidArgumentError('Give an https URL with no user, query or fragment.');
}

function located(text: string): Located {
  const [namespace = '', name = '', ...rest] = text.split('/');
  if (LABEL.test(namespace) && LABEL.test(name) && rest.length === 0) return { namespace, name };
  throw new InvalidArgumentError('Give a namespace and a name, as in plimsoll/plimsoll.');
}

function names(text: string): string[] {
  const given = text === '' ? [] : text.split(',');
  if (given.every((name) => LABEL.test(name))) return given;
  throw new InvalidArgumentError('Give names of namespaces with commas between them.');
}
