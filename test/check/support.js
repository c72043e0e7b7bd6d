import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readManifests } from '../../src/manifests/read.js';
import { folderWith, plimsoll } from '../support/plimsoll.js';

export const example = (name) => readFileSync(`examples/clusters/${name}.yaml`, 'utf8');

export const objectsIn = (text) => [...readManifests('text', text)].map(({ manifest }) => manifest.value);

/** One valid cluster of each shipped pack. */
export const SAMPLES = readdirSync('examples/clusters').flatMap((file) =>
  objectsIn(readFileSync(join('examples/clusters', file))),
);

/** Runs `check` for JSON. `remarks` has a line for each result but the passes. */
export async function check(args, options) {
  const { code, stdout, stderr } = await plimsoll(['check', '--output=json', ...args], options);
  if (stdout === '') return { code, stderr };
  const report = JSON.parse(stdout);
  const remarks = report.results
    .filter(({ result }) => result !== 'pass')
    .map(({ file, line, result, field, rule }) => `${file}:${line} ${result} ${field || rule}`);
  return { code, stderr, ...report, remarks, failures: remarks.filter((line) => line.includes(' fail ')) };
}

export const gitIn =
  (cwd) =>
  (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
      cwd,
      encoding: 'utf8',
      stdio: 'pipe',
      env: { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null' },
    });

/** A repository whose commits hold these sets of files. The last is checked out. */
export function repository(...commits) {
  const cwd = folderWith();
  const git = gitIn(cwd);
  git('init', '--quiet', '--initial-branch=main');
  for (const files of commits) {
    git(`--work-tree=${folderWith(files)}`, 'add', '--all');
    git('commit', '--quiet', '--allow-empty', '--message=change');
  }
  git('checkout-index', '--all');
  return cwd;
}

/** The line on which a text first has these words. */
export const lineOf = (text, words) => text.split('\n').findIndex((line) => line.includes(words)) + 1;
