import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { posix, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });
execFileSync(process.execPath, [createRequire(import.meta.url).resolve('typescript/bin/tsc')], {
  stdio: 'inherit',
});

// Only packs that compile are cached.
const { compileLoaded, readPolicies } = await import('../dist/manifests/policy-files.js');
const { writeCache } = await import('../dist/manifests/pack-cache.js');
const packs = readPolicies({});
compileLoaded(packs);
writeCache(packs.documents);

/** A module finds the package's files from where the compiler put it, wherever it is bundled. */
const keepUrls = {
  name: 'keep-urls',
  transform(code, id) {
    const path = posix.join('.', ...relative('dist', id).split(sep));
    return code.replaceAll('import.meta.url', `new URL('./${path}', import.meta.url)`);
  },
};

// Node.js takes longer to load a hundred small modules than a check takes to run, so the command line is bundled.
await build({
  input: './dist/cli.js',
  platform: 'node',
  external: /^[\w@][^:]*$/,
  plugins: [keepUrls],
  output: { dir: 'dist', entryFileNames: 'cli.js', chunkFileNames: 'cli-[name]-[hash].js', comments: false },
});
chmodSync('dist/cli.js', 0o755);
