/** The controller's flags for PolicyReports. */
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Logger } from 'pino';
import { keepHeapSmall } from '../audit/heap.js';
import { REPORT_APIS, type ApiName } from '../audit/reports/apis.js';
import { reportWriter } from '../audit/reports/writer.js';
import type { Task } from '../controller/task.js';
import { loadForCluster, type LoadOptions } from '../manifests/policy-files.js';
import { formatFault } from '../policy/source.js';
import { withPolicies } from './options.js';

const WEEK_SECONDS = 7 * 24 * 60 * 60;

export interface ReportOptions extends LoadOptions {
  readonly reports: ApiName | 'auto' | 'off';
  readonly reportInterval: number;
}

export const withReports = (command: Command): Command =>
  withPolicies(command)
    .addOption(
      new Option(
        '--reports <api>',
        'where to keep a report for each object; auto takes the first that is installed',
      )
        .choices(['auto', ...Object.keys(REPORT_APIS), 'off'])
        .default('auto'),
    )
    .option('--report-interval <seconds>', 'the longest time between two scans', intervalSeconds, 3600);

function intervalSeconds(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= WEEK_SECONDS) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${WEEK_SECONDS}.`);
}

export function reportTasks(options: ReportOptions, log: Logger): Task[] {
  const { reports: wanted, reportInterval } = options;
  if (wanted === 'off') return [];
  keepHeapSmall();
  const files = loadForCluster({ ...options, warn: (fault) => log.warn(formatFault(fault)) });
  return [reportWriter({ files, wanted, intervalSeconds: reportInterval })];
}
