// Whether Git's fields survive in a stored object, before and after the printed settings. Their paths run in the real jq.
import { execFileSync } from 'node:child_process';
import { parse } from 'yaml';
import { program } from '../support/programs.js';

/** The fields that Git sets, and that the stored object has otherwise. A list must keep its length. */
export function differences(written, stored, path = '') {
  if (written === null || typeof written !== 'object')
    return written === null || written === stored ? [] : [path];
  if (Array.isArray(written) && written.length !== (stored?.length ?? 0)) return [path];
  return Object.entries(written).flatMap(([key, item]) => differences(item, stored?.[key], `${path}/${key}`));
}

export function uncovered(settings, written, stored) {
  const group = written.apiVersion.includes('/') ? `${written.apiVersion.split('/')[0]}_` : '';
  const setting = parse(settings).data[`resource.customizations.ignoreDifferences.${group}${written.kind}`];
  const { jsonPointers = [], jqPathExpressions = [] } = parse(setting ?? '{}');
  const stepOf = (key) => (/^\d+$/.test(key) ? Number(key) : key.replaceAll('~1', '/').replaceAll('~0', '~'));
  const paths = jsonPointers.map((pointer) => pointer.split('/').slice(1).map(stepOf));
  const filter = [
    `delpaths(${JSON.stringify(paths)})`,
    ...jqPathExpressions.map((path) => `del(${path})`),
  ].join('|');
  const input = JSON.stringify([written, stored]);
  return differences(...JSON.parse(execFileSync(program('jq'), [`map(${filter})`], { input })));
}
