// The built command line, run as users run it.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { run, start } from './processes.js';
import { ROOT } from './programs.js';

export const CLI = join(ROOT, 'dist/cli.js');

export const plimsoll = (args, options) => run(process.execPath, [CLI, ...args], options);

/** Starts `plimsoll serve` on a free port, and waits until it is ready and, with a cluster, registered. */
export async function serve(args = [], { cli = CLI, ...options } = {}) {
  const server = start(process.execPath, [cli, 'serve', '--port=0', ...args], options);
  const [line] = await server.until(() => /^\{.*"msg":"ready"\}$/m.exec(server.output()));
  return { ...server, url: JSON.parse(line).url };
}

const folders = [];
process.on('exit', () => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A temporary folder with these files. Content that is not text is written as JSON. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'plimsoll-'));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content));
  }
  return folder;
}
