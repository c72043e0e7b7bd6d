import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { InputError } from '../policy/source.js';
import { MAX_FILE_BYTES } from './limits.js';

export const STANDARD_INPUT = '-';

export const isManifestName = (name: string): boolean => /\.(?:ya?ml|json)$/.test(name);

export const isPassedOverFolder = (name: string): boolean => name === '.git' || name === 'node_modules';

/** Runs a file operation, and names the file and the cause if the system refuses it. */
export function onFile<T>(file: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw cause === undefined ? error : new InputError([{ file, message: cause }]);
  }
}

/** A file itself, or the YAML and JSON files at any depth in a folder, in a stable order. */
export function filesAt(path: string, visited = new Set<string>()): string[] {
  if (path === STANDARD_INPUT || !onFile(path, () => statSync(path)).isDirectory()) return [path];
  // Links can lead in a circle, and a mounted ConfigMap shows each file again under `..data`.
  if (visited.size === visited.add(realpathSync(path)).size) return [];
  return onFile(path, () => readdirSync(path))
    .filter((name) => !isPassedOverFolder(name) && !name.startsWith('..'))
    .sort()
    .flatMap((name) => {
      const child = join(path, name);
      if (isFolder(child)) return filesAt(child, visited);
      return isManifestName(name) ? [child] : [];
    });
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // A broken link is reported when it is read, if it is named like a manifest.
    return false;
  }
}

const tooLarge = (file: string) =>
  new InputError([{ file, message: `the file is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB` }]);

export function readFile(file: string): Buffer {
  if (onFile(file, () => statSync(file)).size > MAX_FILE_BYTES) throw tooLarge(file);
  return onFile(file, () => readFileSync(file));
}

export async function readInput(file: string): Promise<Buffer> {
  if (file !== STANDARD_INPUT) return readFile(file);
  const parts: Buffer[] = [];
  let length = 0;
  for await (const part of process.stdin as AsyncIterable<Buffer>) {
    if ((length += part.length) > MAX_FILE_BYTES) throw tooLarge(file);
    parts.push(part);
  }
  return Buffer.concat(parts);
}
