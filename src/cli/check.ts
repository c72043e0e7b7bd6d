import type { Command } from 'commander';
import { admit } from '../engine/admit.js';
import { offlineContext } from '../engine/context.js';
import { kindOf, nameOf } from '../kinds/resources.js';
import { filesAt, readInput } from '../manifests/files.js';
import { loadPolicies, type LoadOptions } from '../manifests/policy-files.js';
import { readManifests } from '../manifests/read.js';
import { requestFor } from '../manifests/request.js';
import { FORMATS, Report, type Format } from '../report/report.js';
import { exitCodeOf, type ExitCode } from './exit.js';
import { outputOption } from './output.js';
import { withPolicies } from './options.js';

interface CheckOptions extends LoadOptions {
  readonly output: Format;
}

export function define(command: Command): void {
  withPolicies(command)
    .argument('<path...>', 'files, folders, or - for standard input')
    .addOption(outputOption(FORMATS))
    .action(async (paths: string[], options: CheckOptions) => {
      process.exitCode = await check(paths, options);
    });
}

async function check(paths: readonly string[], options: CheckOptions): Promise<ExitCode> {
  const report = new Report(FORMATS[options.output]());
  let objects = 0;
  const set = loadPolicies({ ...options, warn: (fault) => report.notice({ ...fault, severity: 'warning' }) });
  for (const file of paths.flatMap((path) => filesAt(path))) {
    for (const reading of readManifests(file, await readInput(file))) {
      if (reading.type === 'other') report.passOver();
      else if (reading.type !== 'object') report.notice({ ...reading.fault, severity: reading.type });
      if (reading.type !== 'object') continue;
      const { manifest } = reading;
      const request = requestFor({ object: manifest.value, oldObject: null }, set);
      const { findings } = admit(set, request, offlineContext(set, request));
      objects++;
      const results = findings.map((finding) => ({
        ...finding,
        position: manifest.locate(finding.field ?? []),
      }));
      const identity = {
        kind: kindOf(manifest.value).kind,
        namespace: request.namespace ?? '',
        name: nameOf(manifest.value),
      };
      await report.add({ file, ...identity, results });
    }
  }
  if (objects === 0)
    report.notice({ file: paths.join(', '), message: 'no Kubernetes object was found', severity: 'error' });
  return exitCodeOf(await report.end());
}
