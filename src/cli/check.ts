import { Option, type Command } from 'commander';
import { admit } from '../engine/admit.js';
import { offlineContext } from '../engine/context.js';
import { kindOf, nameOf } from '../kinds/resources.js';
import { filesAt, readInput } from '../manifests/files.js';
import { loadPolicies, type LoadOptions } from '../manifests/policy-files.js';
import { readManifests } from '../manifests/read.js';
import { requestFor } from '../manifests/request.js';
import { formatFault } from '../policy/source.js';
import { jsonReporter } from '../report/json.js';
import type { Notice, Summary } from '../report/results.js';
import { textReporter } from '../report/text.js';
import { EXIT, type ExitCode } from './exit.js';
import { withPolicies } from './options.js';

interface CheckOptions extends LoadOptions {
  readonly output: string;
}

export function define(command: Command): void {
  withPolicies(command)
    .argument('<path...>', 'files, folders, or - for standard input')
    .addOption(
      new Option('-o, --output <format>', 'the format of the results')
        .choices(['text', 'json'])
        .default('text'),
    )
    .action(async (paths: string[], options: CheckOptions) => {
      process.exitCode = await check(paths, options);
    });
}

async function check(paths: readonly string[], options: CheckOptions): Promise<ExitCode> {
  const notices: Notice[] = [];
  const set = loadPolicies({ ...options, warn: (fault) => notices.push({ ...fault, severity: 'warning' }) });
  const reporter = options.output === 'json' ? jsonReporter() : textReporter();
  const summary: Summary = {
    pass: 0,
    fail: 0,
    warn: 0,
    error: 0,
    skip: 0,
    objects: 0,
    denied: 0,
    passedOver: 0,
    unreadable: 0,
  };
  for (const file of paths.flatMap((path) => filesAt(path))) {
    for (const reading of readManifests(file, await readInput(file))) {
      if (reading.type === 'other') summary.passedOver++;
      else if (reading.type !== 'object') notices.push({ ...reading.fault, severity: reading.type });
      if (reading.type !== 'object') continue;
      const { manifest } = reading;
      const request = requestFor({ object: manifest.value, oldObject: null }, set);
      const { allowed, findings } = admit(set, request, offlineContext(set, request));
      summary.objects++;
      summary.denied += Number(!allowed);
      for (const { outcome } of findings) summary[outcome]++;
      const results = findings.map((finding) => ({
        ...finding,
        position: manifest.locate(finding.field ?? []),
      }));
      const identity = {
        kind: kindOf(manifest.value).kind,
        namespace: request.namespace ?? '',
        name: nameOf(manifest.value),
      };
      process.stdout.write(reporter.object({ file, ...identity, results }));
    }
  }
  if (summary.objects === 0)
    notices.push({ file: paths.join(', '), message: 'no Kubernetes object was found', severity: 'error' });
  summary.unreadable = notices.filter(({ severity }) => severity === 'error').length;
  for (const notice of notices) console.error(`${notice.severity}: ${formatFault(notice)}`);
  process.stdout.write(reporter.end(summary, notices));
  return summary.unreadable > 0 ? EXIT.unusable : summary.denied > 0 ? EXIT.denied : EXIT.ok;
}
