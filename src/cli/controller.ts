import type { AddressInfo } from 'node:net';
import { setFlagsFromString } from 'node:v8';
import { InvalidArgumentError, type Command } from 'commander';
import { warnSparingly } from '../controller/errors.js';
import { clusterLoop } from '../controller/loop.js';
import { Metrics } from '../controller/metrics.js';
import { serveProbes } from '../controller/probes.js';
import { SYSTEM_NAMES, systemsFor } from '../controller/systems.js';
import type { Task } from '../controller/task.js';
import { ApiError, type Client } from '../kube/client.js';
import { Lease } from '../kube/lease.js';
import {
  connect,
  namespaceName,
  namespaceNames,
  withCluster,
  type ClusterOptions,
} from './controller-options.js';
import { createLog, logLevelOption } from './log.js';
import { upTo } from './options.js';
import { reportTasks, withReports, type ReportOptions } from './report-options.js';

interface ControllerOptions extends ClusterOptions, ReportOptions {
  readonly namespace?: readonly string[];
  readonly selector?: string;
  readonly systems: readonly string[];
  readonly lease: string;
  readonly leaseNamespace?: string;
  readonly leaseSeconds: number;
  readonly host: string;
  readonly port: number;
  readonly logLevel: string;
}

export function define(command: Command): void {
  withReports(withCluster(command))
    .option('-n, --namespace <name>', 'watch only this namespace; repeatable (default: all)', namespaceNames)
    .option('-l, --selector <selector>', 'watch only the clusters with these labels')
    .option('--systems <names>', 'look after only these, with commas between them', systemNames, SYSTEM_NAMES)
    .option('--lease <name>', 'the Lease that decides who leads', 'plimsoll-controller')
    .option(
      '--lease-namespace <name>',
      "the Lease's namespace (default: the pod's, or the context's)",
      namespaceName,
    )
    .option('--lease-seconds <seconds>', 'how long a silent leader keeps the Lease', leaseSeconds, 15)
    .option('--host <host>', 'the address for /healthz, /readyz and /metrics', '127.0.0.1')
    .option('--port <port>', 'their port; 0 takes a free one', upTo(65535), 0)
    .addOption(logLevelOption())
    .action(control);
}

function systemNames(text: string): string[] {
  const names = text === '' ? [] : text.split(',');
  if (names.every((name) => SYSTEM_NAMES.includes(name))) return names;
  throw new InvalidArgumentError(`Choose from ${SYSTEM_NAMES.join(', ')}.`);
}

function leaseSeconds(text: string): number {
  if (/^[1-9]\d{0,2}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1 to 999.');
}

/** Only the API server can say what a selector is. Other faults may pass, and the watches report them. */
async function checkSelector(client: Client, selector: string): Promise<void> {
  const path = `/apis/coordination.k8s.io/v1/namespaces/${client.namespace}/leases`;
  await client
    .call(`${path}?limit=1&labelSelector=${encodeURIComponent(selector)}`)
    .catch((cause: unknown) => {
      if (cause instanceof ApiError && cause.status === 400)
        throw new Error(`--selector: ${cause.message.replace(/^.*?: /, '')}`, { cause });
    });
}

async function control(options: ControllerOptions): Promise<void> {
  const { host, selector, namespace: namespaces = [] } = options;
  // On a large machine, V8 lets the heap grow to four times what is live before it collects.
  setFlagsFromString('--heap-growing-percent=30');
  const log = createLog(options.logLevel);
  const tasks: Task[] = [clusterLoop(systemsFor(options, options.systems)), ...reportTasks(options, log)];
  const client = await connect(options);
  if (selector !== undefined) await checkSelector(client, selector);
  const scope = { namespaces, selector, home: options.leaseNamespace ?? client.namespace };
  const metrics = new Metrics();
  const lease = new Lease(client, {
    namespace: scope.home,
    name: options.lease,
    seconds: options.leaseSeconds,
    onError: warnSparingly(log),
  });

  const stopping = new AbortController();
  for (const name of ['SIGTERM', 'SIGINT']) process.once(name, () => stopping.abort());
  const server = await serveProbes(metrics.registry, host, options.port);
  const url = `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  log.info({ url, lease: `${scope.home}/${options.lease}`, identity: lease.identity }, 'ready');
  try {
    await lease.campaign(stopping.signal, async (term) => {
      log.info('leading');
      metrics.leader.set(1);
      await Promise.all(tasks.map((task) => task({ ...term, client, log, metrics, scope })));
      metrics.leader.set(0);
      log.info('no longer leading');
    });
  } finally {
    server.close().closeAllConnections();
  }
}
