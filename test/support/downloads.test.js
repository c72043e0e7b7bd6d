import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { download } from './downloads.js';
import { folderWith } from './plimsoll.js';
import { run } from './processes.js';

let server, release;

beforeAll(async () => {
  const cwd = folderWith({ 'tools/envtest/etcd': 'a program' });
  await run('tar', ['-czf', 'release.tgz', 'tools'], { cwd });
  const archive = readFileSync(join(cwd, 'release.tgz'));
  server = createServer((_, response) => response.end(archive)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const checksum = createHash('sha512').update(archive).digest('hex');
  release = {
    programs: ['etcd'],
    url: `http://127.0.0.1:${server.address().port}`,
    folder: 'tools/envtest',
    checksum,
  };
});

afterAll(() => server.close());

test('a release is unpacked when its checksum is right', async () => {
  const into = folderWith();
  await download(release, into);
  expect(readFileSync(join(into, 'etcd'), 'utf8')).toBe('a program');
});

test('and not otherwise', async () => {
  const into = folderWith();
  await expect(download({ ...release, checksum: 'f'.repeat(128) }, into)).rejects.toThrow('has the checksum');
  expect(readdirSync(into)).toEqual([]);
});
