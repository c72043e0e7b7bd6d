import { describeFinding } from '../engine/decision.js';
import type { Reporter } from './results.js';

export function textReporter(): Reporter {
  return {
    object: ({ file, kind, name, results }) =>
      results
        .filter(({ outcome }) => outcome !== 'pass')
        .map(
          (result) =>
            `${file}:${result.position?.line ?? 1}: ${result.outcome}: ${kind}/${name}: ${describeFinding(result)}\n`,
        )
        .join(''),
    end: ({ objects, denied, warn }) => `${objects} checked, ${denied} denied, ${warn} warnings\n`,
  };
}
