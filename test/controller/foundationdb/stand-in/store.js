// Each database is one JSON file, which the stand-in and the tests change under a lock.
import { mkdirSync, readFileSync, renameSync, rmdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const read = (folder, name) => JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8'));

export function write(folder, name, db) {
  writeFileSync(join(folder, `${name}.next`), JSON.stringify(db));
  renameSync(join(folder, `${name}.next`), join(folder, `${name}.json`));
}

/** The lock of a process that was killed while it held it is taken over after this long. */
const LOCK_MS = 5000;

export const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

export function update(folder, name, change) {
  const lock = join(folder, `${name}.lock`);
  for (
    const deadline = Date.now() + LOCK_MS;
    Date.now() < deadline && mkdirSync(lock, { recursive: true }) === undefined;
  )
    pause(2);
  const db = read(folder, name);
  try {
    return change(db);
  } finally {
    write(folder, name, db);
    rmdirSync(lock);
  }
}
