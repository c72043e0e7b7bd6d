import { Counter, Gauge, type Registry } from 'prom-client';

/** No label names an object, a namespace or a kind, so the series are as many in any cluster. */
export class ReportMetrics {
  readonly writes: Counter<'result'>;
  readonly scans: Counter;
  readonly unlisted: Gauge;

  constructor(registry: Registry) {
    const registers = [registry];
    this.writes = new Counter({
      name: 'plimsoll_reports_writes_total',
      help: 'Writes to reports, by result: written, deleted or failed.',
      labelNames: ['result'],
      registers,
    });
    for (const result of ['written', 'deleted', 'failed']) this.writes.inc({ result }, 0);
    this.scans = new Counter({
      name: 'plimsoll_reports_scans_total',
      help: 'Scans of the whole cluster that have ended.',
      registers,
    });
    this.unlisted = new Gauge({
      name: 'plimsoll_reports_unlisted_kinds',
      help: 'Kinds that cannot be listed or watched, whose reports are missing or out of date.',
      registers,
    });
  }
}
