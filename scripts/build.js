import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

const node = (script, stdout = 'inherit') =>
  execFileSync(process.execPath, [script], { stdio: ['ignore', stdout, 'inherit'] });

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });
node(createRequire(import.meta.url).resolve('typescript/bin/tsc'));
chmodSync('dist/cli.js', 0o755);

// Only packs that compile are cached.
const { compileLoaded, readPolicies } = await import('../dist/manifests/policy-files.js');
const { writeCache } = await import('../dist/manifests/pack-cache.js');
const packs = readPolicies({});
compileLoaded(packs);
writeCache(packs.documents);

node('scripts/bundle.js', 'ignore');
