// Lets `npm start`, `npm test` and `npm run demo` each work alone in a fresh clone.
import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const newestIn = (folder) =>
  Math.max(...readdirSync(folder, { recursive: true }).map((name) => modified(join(folder, name))));
const run = (command) => execSync(command, { stdio: ['ignore', process.stderr, 'inherit'] });

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) run('npm ci --include=dev');
if (modified('dist/cli.js') < Math.max(newestIn('src'), newestIn('policies'))) run('npm run --silent build');
