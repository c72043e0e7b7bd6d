// The build's last step: writes what src/cli/bundle.ts loads.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import { build } from 'rolldown';
import { BUNDLED_COMMANDS, loadBundle } from '../dist/cli/bundle.js';

const plugin = {
  name: 'plimsoll',
  // What is loaded on demand stays out, unless a bundled command needs it without a cluster.
  resolveDynamicImport(id, importer) {
    const isOtherCommand = importer.endsWith('program.js') && !BUNDLED_COMMANDS.includes(basename(id, '.js'));
    return isOtherCommand || id === './live.js' ? false : null;
  },
  // A module still finds the package's files from where the compiler put it.
  transform(code, id) {
    if (!id.startsWith(resolve('dist'))) return null;
    const path = relative('dist', id).replaceAll(sep, '/');
    return code
      .replaceAll('createRequire(import.meta.url)', 'require')
      .replaceAll('import.meta.url', `new URL('./${path}', bundleUrl)`);
  },
};

/** The licences of the packages that the bundle holds. */
function licences(modules) {
  const packages = new Set(modules.flatMap((id) => /.*node_modules[\\/][^\\/]+/.exec(id) ?? []));
  return [...packages].sort().map((folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `${basename(folder)}\n\n${readFileSync(join(folder, file), 'utf8')}`;
  });
}

const { output } = await build({
  input: './dist/cli/main.js',
  platform: 'node',
  plugins: [plugin],
  write: false,
  // One character past ASCII would make Node decode the whole file into two-byte text.
  output: {
    format: 'cjs',
    codeSplitting: false,
    comments: false,
    minify: { compress: true, mangle: true, codegen: { removeWhitespace: true, asciiOnly: true } },
  },
});
const [{ code, moduleIds }] = output;
writeFileSync('dist/bundle.js', `(function (exports, require, bundleUrl) {\n${code}\n})\n`);
writeFileSync('dist/bundle.licences.txt', licences(moduleIds).join('\n\n'));

// V8 compiles a function when it first runs, so the trial takes the usual paths.
const { main, saveBytecode } = loadBundle();
const TRIALS = [['--policies=packs', '--policies=examples/policies'], ['--base-path=examples/clusters']];
if (existsSync('examples/clusters'))
  for (const flags of TRIALS) await main(['check', 'examples/clusters', 'examples/faulty', ...flags]);
saveBytecode();
// One example is denied.
if (process.exitCode === 1) process.exitCode = 0;
