/** A commit's files, through the `git` program. Nothing in the repository is changed. */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { InputError } from '../policy/source.js';
import { isManifestName } from './files.js';
import { MAX_FILE_BYTES } from './limits.js';

/** A regular file in a commit. */
export interface Blob {
  /** Where it would be in the work tree, as an absolute path without links. */
  readonly path: string;
  readonly id: string;
  readonly size: number;
}

export class Commit {
  /** The work tree's root. */
  readonly top: string;
  private readonly id: string;

  /** @param folder any folder in the work tree */
  constructor(
    private readonly ref: string,
    folder: string,
  ) {
    const line = (args: string[], cause?: string) =>
      this.git(folder, args, { cause }).toString().replace(/\n$/, '');
    this.top = join(line(['rev-parse', '--show-toplevel']));
    this.id = line(
      ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{tree}`],
      'there is no such commit; in a shallow clone, fetch it first',
    );
  }

  blobs(): Blob[] {
    return this.lines(['ls-tree', '-rlz', this.id]).flatMap((line) => {
      const [, id, size, path] = /^100\d+ blob (\w+) +(\d+)\t(.*)$/s.exec(line) ?? [];
      const isReadable = id !== undefined && path !== undefined && Number(size) <= MAX_FILE_BYTES;
      return isReadable ? [{ path: join(this.top, path), id, size: Number(size) }] : [];
    });
  }

  /** The YAML and JSON files that differ in the work tree, or that only one side has. */
  changedPaths(): string[] {
    return [
      ...this.lines(['diff', '--name-only', '--no-renames', '-z', this.id, '--']),
      ...this.lines(['ls-files', '--others', '--exclude-standard', '-z']),
    ]
      .filter(isManifestName)
      .map((path) => join(this.top, path));
  }

  /** The content of each, from one process. */
  read(blobs: readonly Blob[]): Buffer[] {
    const output = this.git(this.top, ['cat-file', '--batch'], {
      input: blobs.map(({ id }) => `${id}\n`).join(''),
    });
    let end = -1;
    return blobs.map(({ size }) => {
      const start = output.indexOf('\n', end + 1) + 1;
      return output.subarray(start, (end = start + size));
    });
  }

  private lines(args: readonly string[]): string[] {
    return this.git(this.top, args).toString().split('\0');
  }

  private git(
    folder: string,
    args: readonly string[],
    { input, cause }: { input?: string; cause?: string } = {},
  ): Buffer {
    const { status, stdout, stderr, error } = spawnSync('git', ['-C', folder, ...args], {
      input,
      maxBuffer: Infinity,
    });
    if (status === 0) return stdout;
    const message = error
      ? `git could not be run: ${error.message}`
      : (cause ??
        stderr
          .toString()
          .trim()
          .replace(/^fatal: /, ''));
    throw new InputError([{ file: `--base ${this.ref}`, message }]);
  }
}
