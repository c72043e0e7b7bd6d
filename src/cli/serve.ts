import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { createSecureContext } from 'node:tls';
import { InvalidArgumentError, type Command } from 'commander';
import { offlineContext } from '../engine/context.js';
import { Client } from '../kube/client.js';
import { ClusterContext } from '../kube/cluster-context.js';
import { readFile } from '../manifests/files.js';
import { loadPolicies, type LoadOptions } from '../manifests/policy-files.js';
import { formatFault, InputError } from '../policy/source.js';
import { createApp, type Service } from '../webhook/app.js';
import { selfSigned, type Credentials } from '../webhook/certificates.js';
import { Metrics } from '../webhook/metrics.js';
import { register } from '../webhook/registration.js';
import { close, listen } from '../webhook/server.js';
import { EXIT, type ExitCode } from './exit.js';
import { createLog, logLevelOption } from './log.js';
import { upTo, withPolicies } from './options.js';
import { sampleRequest } from './sample-request.js';

interface ServeOptions extends LoadOptions {
  readonly host: string;
  readonly port: number;
  readonly kubeconfig?: string;
  readonly registerUrl?: URL;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly tlsCa?: string;
  readonly drain: number;
  readonly logLevel: string;
}

export function define(command: Command): void {
  withPolicies(command)
    .option('--host <host>', 'the address to listen on', '127.0.0.1')
    .option('--port <port>', 'the port to listen on; 0 takes a free one', upTo(65535), 8443)
    .option('--kubeconfig <file>', 'register with this cluster, and watch its Namespaces and params')
    .option(
      '--register-url <url>',
      'where the API server reaches this server (default: its own address)',
      httpsUrl,
    )
    .option('--tls-cert <file>', 'a PEM certificate (default: one made at start)')
    .option('--tls-key <file>', "the certificate's key")
    .option('--tls-ca <file>', 'the authority for the API server to trust (default: the certificate)')
    .option('--drain <seconds>', 'how long to go on serving, unready, after SIGTERM', upTo(3600), 0)
    .addOption(logLevelOption())
    .action(async (options: ServeOptions) => {
      process.exitCode = await serve(options);
    });
}

function httpsUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'https:' && url.search + url.hash + url.username === '') return url;
  throw new InvalidArgumentError('Give an https URL with no user, query or fragment.');
}

async function serve(options: ServeOptions): Promise<ExitCode> {
  const { host, kubeconfig, registerUrl } = options;
  if (registerUrl && kubeconfig === undefined) throw new Error('--register-url needs --kubeconfig');
  const log = createLog(options.logLevel);
  const set = loadPolicies({ ...options, warn: (fault) => log.warn(formatFault(fault)) });
  const credentials = await credentialsFor(options);
  const client = kubeconfig === undefined ? undefined : await Client.connect(kubeconfig);

  const stopping = new AbortController();
  const cluster =
    client &&
    new ClusterContext(client, { signal: stopping.signal, onError: (error) => log.warn(String(error)) });
  const contextOf = cluster ? cluster.contextOf.bind(cluster) : offlineContext;
  const service: Service = { policies: undefined, isDraining: false, contextOf, metrics: new Metrics(), log };
  const server = await listen(createApp(service), credentials, host, options.port);
  const url = `https://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  try {
    await cluster?.prepare(set);
    const ending = Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')]);
    service.policies = set;
    service.metrics.policies.set(set.policies.length);
    if (client) await register(client, set, { url: registerUrl?.href ?? url, ca: credentials.ca });
    log.info({ url, policies: set.policies.length, registered: !!client }, 'ready');
    if (!client && !options.policies) console.log(sampleRequest(url));

    await ending;
    service.isDraining = true;
    log.info({ seconds: options.drain }, 'draining');
    await sleep(options.drain * 1000);
    return EXIT.ok;
  } finally {
    stopping.abort();
    await close(server);
  }
}

async function credentialsFor({
  host,
  registerUrl,
  tlsCert,
  tlsKey,
  tlsCa,
}: ServeOptions): Promise<Credentials> {
  if ((tlsCert ?? tlsKey ?? tlsCa) === undefined) {
    return selfSigned([
      'localhost',
      '127.0.0.1',
      '::1',
      host,
      ...(registerUrl ? [registerUrl.hostname.replace(/^\[|\]$/g, '')] : []),
    ]);
  }
  if (tlsCert === undefined || tlsKey === undefined)
    throw new Error('a certificate from files needs both --tls-cert and --tls-key');
  const [cert = '', key = '', ca = ''] = [tlsCert, tlsKey, tlsCa ?? tlsCert].map((file) =>
    readFile(file).toString(),
  );
  try {
    createSecureContext({ cert, key });
  } catch (error) {
    throw new InputError([
      { file: `${tlsCert}, ${tlsKey}`, message: `not a PEM certificate and its key (${String(error)})` },
    ]);
  }
  return { cert, key, ca };
}
