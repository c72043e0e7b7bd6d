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
    const line = (...args: string[]) => this.git(folder, args).toString().replace(/\n$/, '');
    this.top = join(line('rev-parse', '--show-toplevel'));
    const found = run(folder, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{tree}`]);
    if (found.status !== 0 && ref !== 'HEAD')
      this.fail('there is no such commit; in a shallow clone, fetch it first');
    // Before the first commit, HEAD holds nothing.
    this.id =
      found.status === 0 ? found.stdout.toString().trim() : line('hash-object', '-t', 'tree', '--stdin');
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
    const output = this.git(this.top, ['cat-file', '--batch'], blobs.map(({ id }) => `${id}\n`).join(''));
    let end = -1;
    return blobs.map(({ size }) => {
      const start = output.indexOf('\n', end + 1) + 1;
      return output.subarray(start, (end = start + size));
    });
  }

  private lines(args: readonly string[]): string[] {
    return this.git(this.top, args).toString().split('\0');
  }

  private git(folder: string, args: readonly string[], input?: string): Buffer {
    const { status, stdout, stderr, error } = run(folder, args, input);
    if (status === 0) return stdout;
    return this.fail(
      error
        ? `git could not be run: ${error.message}`
        : stderr
            .toString()
            .trim()
            .replace(/^fatal: /, ''),
    );
  }

  private fail(message: string): never {
    throw new InputError([{ file: `--base ${this.ref}`, message }]);
  }
}

/** In a hook, Git sets these for the top of the work tree, and they would mislead it in any other folder. */
const HOOK_VARIABLES = { GIT_DIR: undefined, GIT_INDEX_FILE: undefined };

const run = (folder: string, args: readonly string[], input?: string) =>
  spawnSync('git', ['-C', folder, ...args], {
    input,
    maxBuffer: Infinity,
    env: { ...process.env, ...HOOK_VARIABLES },
  });
