/**
 * Loading and compiling the modules of `check` takes several times as long as checking a manifest.
 * So the build also joins them in one file, and keeps the bytecode that V8 made of it in a trial run.
 */
import { createRequire } from 'node:module';
import type * as Main from './main.js';

const require = createRequire(import.meta.url);
// Unlike `import`, this does not load the streams and promises of `fs` as well.
const fs = require('node:fs') as typeof import('node:fs');
const { Script } = require('node:vm') as typeof import('node:vm');

const [SOURCE, BYTECODE] = ['../bundle.js', '../bundle.bytecode'].map(
  (name) => new URL(name, import.meta.url),
) as [URL, URL];

export const BUNDLED_COMMANDS = ['check', 'mutate', 'argocd'];

/** The Kubernetes client is left out of the bundle. */
export const isBundled = (args: readonly string[]): boolean =>
  BUNDLED_COMMANDS.includes(args[0] ?? '') && !args.some((arg) => arg.startsWith('--kubeconfig'));

/** These are slow to load, and few runs use them. */
const SELDOM_USED = ['node:crypto', 'node:child_process'];

const requireOnUse = (name: string): unknown =>
  SELDOM_USED.includes(name)
    ? new Proxy({}, { get: (_, key): unknown => Reflect.get(require(name) as object, key) })
    : require(name);

/** V8 ignores bytecode from another of its versions, and then compiles the source. */
export function loadBundle(): typeof Main & { saveBytecode(): void } {
  const script = new Script(fs.readFileSync(SOURCE, 'utf8'), {
    filename: SOURCE.href,
    cachedData: fs.existsSync(BYTECODE) ? fs.readFileSync(BYTECODE) : undefined,
  });
  const exports = {} as typeof Main;
  (script.runInThisContext() as (...scope: unknown[]) => void)(exports, requireOnUse, SOURCE);
  return { main: exports.main, saveBytecode: () => fs.writeFileSync(BYTECODE, script.createCachedData()) };
}
