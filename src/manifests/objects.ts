/** Which objects kubectl finds in a document's value. */
import { setAt } from '../json/edit.js';
import { formatPath, textAt, valueAt, type Path } from '../json/path.js';
import { describeKind, isArray, isObject, type Json, type JsonObject } from '../json/value.js';
import { templateAt, UNRENDERED } from './templates.js';

export type Found =
  | { readonly type: 'object'; readonly path: Path; readonly value: JsonObject }
  | {
      readonly type: 'other' | 'warning' | 'error';
      readonly path: Path;
      readonly message: string;
      /** A map that is no object. */
      readonly value?: JsonObject;
    };

const error = (path: Path, cause: string): Found => ({
  type: 'error',
  path,
  message: path.length > 0 ? `${formatPath(path)}: ${cause}` : cause,
});

export function objectsIn(value: Json): Found[] {
  if (!isObject(value))
    return [
      { type: 'other', path: [], message: `the document is ${describeKind(value)}, not a Kubernetes object` },
    ];
  const [apiVersion = '', kind] = [textAt(value, ['apiVersion']), textAt(value, ['kind'])];
  const isEmptyList = value.items === null && kind?.endsWith('List');
  if (isEmptyList) return [];
  if (!kind || !isArray(value.items)) return [classify(value, [])];

  const items = value.items.map((item, index) => {
    const path = ['items', index];
    if (!isObject(item)) return error(path, `is ${describeKind(item)}, not an object`);
    if (isArray(item.items)) return error(path, 'kubectl cannot apply a List inside a List');
    const isBare = item.kind === undefined && item.apiVersion === undefined;
    return classify(isBare ? { apiVersion, kind: kind.replace(/List$/, ''), ...item } : item, path);
  });
  if (kind.endsWith('List')) return items;
  const message = `items: kubectl applies these, and silently not the ${kind} itself`;
  return [{ type: 'warning', path: ['items'], message }, ...items];
}

function classify(value: JsonObject, path: Path): Found {
  const missing = ['apiVersion', 'kind'].filter((key) => !textAt(value, [key]));
  if (missing.length === 0) return decoded(value, path);
  const message = `the ${path.length > 0 ? 'item' : 'document'} has no ${missing.join(' and no ')}`;
  // Chart.yaml has an apiVersion and a chart's values may have a kind, but neither has metadata beside it.
  const isMeant =
    path.length > 0 ||
    (isObject(value.metadata) &&
      (missing.length === 1 || (value.spec !== undefined && value.metadata.name !== undefined)));
  return isMeant ? error(path, message) : { type: 'other', path, message, value };
}

const NAMES: readonly Path[] = ['name', 'namespace'].map((key) => ['metadata', key]);
const TEXT_MAPS: readonly Path[] = ['labels', 'annotations'].map((key) => ['metadata', key]);

/** Names, labels, annotations and a ConfigMap's data are decoded as strings before any policy sees them. */
function decoded(written: JsonObject, root: Path): Found {
  const mistyped = (path: Path, wanted: string) =>
    error([...root, ...path], `is ${describeKind(valueAt(written, path))}, not ${wanted}`);
  if (!isObject(written.metadata ?? {})) return mistyped(['metadata'], 'a map');
  for (const path of NAMES) {
    const name = valueAt(written, path) ?? '';
    if (typeof name !== 'string') return mistyped(path, 'a string; quote it');
    if (templateAt(name) !== undefined) return error([...root, ...path], UNRENDERED);
  }
  let value = written;
  const isConfigMap = written.kind === 'ConfigMap' && written.apiVersion === 'v1';
  for (const path of isConfigMap ? [...TEXT_MAPS, ['data']] : TEXT_MAPS) {
    const map = valueAt(written, path) ?? {};
    if (!isObject(map)) return mistyped(path, 'a map');
    for (const [key, item] of Object.entries(map)) {
      if (item === null) value = setAt(value, [...path, key], '') as JsonObject;
      else if (typeof item !== 'string') return mistyped([...path, key], 'a string; quote it');
    }
  }
  return { type: 'object', path: root, value };
}
