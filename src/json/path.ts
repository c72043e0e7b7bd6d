import { isArray, isObject, own, type Json } from './value.js';

/** The way to one value in a document: map keys and list indexes. */
export type Path = readonly (string | number)[];

export function childOf(value: Json | undefined, step: string | number): Json | undefined {
  if (typeof step === 'number') return isArray(value) ? value[step] : undefined;
  return isObject(value) ? own(value, step) : undefined;
}

export function valueAt(document: Json | undefined, path: Path): Json | undefined {
  let value = document;
  for (const step of path) value = childOf(value, step);
  return value;
}

export function textAt(document: Json | undefined, path: Path): string | undefined {
  const value = valueAt(document, path);
  return typeof value === 'string' ? value : undefined;
}

export function listAt(document: Json | undefined, path: Path): readonly Json[] {
  const value = valueAt(document, path);
  return isArray(value) ? value : [];
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((step, i) => step === path[i]);
}

/** A path as Kubernetes prints it: `spec.ingress[0].domain`, `metadata.labels[project-id]`. */
export function formatPath(path: Path): string {
  return path
    .map((step, i) => {
      if (typeof step === 'number') return `[${step}]`;
      const isMetadataKey = path[i - 1] === 'labels' || path[i - 1] === 'annotations';
      if (!isMetadataKey && /^[\w$-]+$/.test(step)) return i === 0 ? step : `.${step}`;
      return /^[\w./-]+$/.test(step) ? `[${step}]` : `[${JSON.stringify(step)}]`;
    })
    .join('');
}

export const escapePointerKey = (key: string): string => key.replaceAll('~', '~0').replaceAll('/', '~1');

/** A path as an RFC 6901 JSON Pointer. */
export const toPointer = (path: Path): string =>
  path.map((step) => `/${escapePointerKey(String(step))}`).join('');

export const pointerKeys = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));

/** A pointer does not say which steps are indexes; the document that it points into does. */
export function resolvePointer(document: Json | undefined, pointer: string): Path {
  let value = document;
  return pointerKeys(pointer).map((key) => {
    let step: string | number = key;
    if (isArray(value) && key === '-') step = value.length;
    else if (isArray(value) && /^\d+$/.test(key)) step = Number(key);
    value = childOf(value, step);
    return step;
  });
}
