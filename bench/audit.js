// The time and memory of an audit on a real API server, with all shipped packs; with --html, in that format.
// With --reports, also those of the controller as it writes a report for every object.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { openSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import { definition, install, namespace, startController } from '../test/audit/support.js';
import { startControlPlane } from '../test/support/control-plane.js';

const [FEW, MANY] = [5000, 50_000];
const LIMITS = { growth: 11, megabytes: 256 };
const PUTS_AT_ONCE = 125;

/** One in five is denied. */
const EXAMPLES = [
  'clusters/arangodb',
  'clusters/foundationdb',
  'clusters/hive',
  'clusters/vertica',
  'faulty/hive',
].map((name) => parse(readFileSync(`examples/${name}.yaml`, 'utf8')));

const plane = await startControlPlane();
const REPORT_MEMORY = plane.write(
  'memory.cjs',
  "process.on('exit', () => console.error(`peak ${process.resourceUsage().maxRSS}`));",
);
const megabytesIn = (output) => Math.round((Number(/^peak (\d+)$/m.exec(output)[1]) * 1024) / 1e6);

/** Straight into etcd, as the API server would store them after `kubectl apply`, which would take minutes. */
async function fill(count) {
  await plane.apply(namespace(`of-${count}`));
  const put = (index) => {
    const example = EXAMPLES[index % EXAMPLES.length];
    const metadata = {
      ...{ ...example.metadata, name: `${example.metadata.name}-${index}`, namespace: `of-${count}` },
      ...{ uid: randomUUID(), generation: 1, creationTimestamp: '2026-01-01T00:00:00Z' },
      annotations: {
        ...example.metadata.annotations,
        'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(example),
      },
    };
    const key = `/registry/${example.apiVersion.split('/')[0]}/${example.kind.toLowerCase()}s/of-${count}/${metadata.name}`;
    return { requestPut: { key: btoa(key), value: btoa(JSON.stringify({ ...example, metadata })) } };
  };
  for (let first = 0; first < count; first += PUTS_AT_ONCE) {
    const success = Array.from({ length: PUTS_AT_ONCE }, (_, index) => put(first + index));
    const response = await fetch(`${plane.flags['etcd-servers']}/v3/kv/txn`, {
      method: 'POST',
      body: JSON.stringify({ success }),
    });
    if (!(await response.json()).succeeded) throw new Error('etcd refused the objects');
  }
}

/** A run that did not judge every object is no measurement. */
async function audit(count, format) {
  const file = plane.write('output', '');
  const args = ['audit', '--kubeconfig', plane.kubeconfig, '--namespace', `of-${count}`, '--output', format];
  const started = performance.now();
  const child = spawn(process.execPath, ['--require', REPORT_MEMORY, 'dist/cli.js', ...args], {
    stdio: ['ignore', openSync(file, 'w'), 'pipe'],
  });
  const [log, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  const seconds = (performance.now() - started) / 1000;
  const output = readFileSync(file);
  const totals = {
    json: `"objects":${count},"denied":${count / 5},`,
    html: `<dd>${count.toLocaleString('en')}</dd><dd>${(count / 5).toLocaleString('en')} failing`,
  };
  if (code !== 1 || !output.includes(totals[format])) throw new Error(`the audit went wrong:\n${log}`);
  return show(
    `audit of ${count} as ${format} (${Math.round(output.length / 1e6)} MB)`,
    seconds,
    megabytesIn(log),
  );
}

/** From its start to the end of `scans` scans, in which it must make `writes` writes. */
async function control(title, { scans, writes }) {
  const started = performance.now();
  const args = ['--kubeconfig', plane.kubeconfig, '--namespace', `of-${MANY}`, '--report-interval=1'];
  const controller = await startController(args, ['--require', REPORT_MEMORY]);
  while ((await controller.metric('scans_total')) < scans) await sleep(1000);
  const seconds = (performance.now() - started) / 1000;
  const written = await controller.metric('writes_total{result="written"}');
  await controller.stop('SIGTERM');
  if (written !== writes) throw new Error(`${written} reports were written, not ${writes}`);
  return show(title, seconds, megabytesIn(controller.output()));
}

function show(title, seconds, megabytes) {
  console.log(`${title.padEnd(48)} ${seconds.toFixed(1).padStart(6)} s ${String(megabytes).padStart(4)} MB`);
  if (megabytes >= LIMITS.megabytes) fallShort(`that is not under ${LIMITS.megabytes} MB`);
  return seconds;
}

function fallShort(message) {
  console.log(`FAIL: ${message}`);
  process.exitCode = 1;
}

try {
  for (const count of [FEW, MANY]) await fill(count);
  await plane.installCrds('examples/crds');
  // The first list of a kind waits for the API server to fill its cache.
  for (const { apiVersion, kind } of EXAMPLES)
    await plane.apiServer.until(
      async () =>
        (await plane.api(`/apis/${apiVersion}/namespaces/default/${kind.toLowerCase()}s`)).status === 200,
    );

  const format = process.argv.includes('--html') ? 'html' : 'json';
  const [few, many] = [await audit(FEW, format), await audit(MANY, format)];
  console.log(`ten times the objects take ${(many / few).toFixed(1)} times as long`);
  if (many / few > LIMITS.growth) fallShort(`that is over ${LIMITS.growth}`);
  if (process.argv.includes('--reports')) {
    await install(plane, definition('PolicyReport', { apiVersion: 'wgpolicyk8s.io/v1alpha2' }));
    await control(`controller writes ${MANY} reports`, { scans: 1, writes: MANY });
    await control('controller restarts and scans twice', { scans: 2, writes: 0 });
  }
} finally {
  await plane.stop();
}
