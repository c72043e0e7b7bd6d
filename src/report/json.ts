import { formatPath } from '../json/path.js';
import type { Reporter } from './results.js';

export function jsonReporter(): Reporter {
  let separator = '{"results": [';
  return {
    object: ({ file, kind, namespace, name, results }) =>
      results
        .map(({ position, policy, rule, outcome, field = [], message = '' }) => {
          const entry = {
            file,
            ...position,
            kind,
            namespace,
            name,
            policy,
            rule,
            result: outcome,
            field: formatPath(field),
            message,
          };
          const text = `${separator}\n${JSON.stringify(entry)}`;
          separator = ',';
          return text;
        })
        .join(''),
    end: (summary, notices) =>
      `${separator === ',' ? '' : separator}\n], "notices": ${JSON.stringify(notices)}, "summary": ${JSON.stringify(summary)}}\n`,
  };
}
