import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { call } from '../support/https.js';
import { folderWith, serve } from '../support/plimsoll.js';
import { run } from '../support/processes.js';
import { ROOT } from '../support/programs.js';

const NPM_FLAGS = ['--prefer-offline', '--no-audit', '--no-fund'];

async function must(file, args, cwd) {
  const { code, stdout, stderr } = await run(file, args, { cwd });
  if (code !== 0) throw new Error(`${file} ${args.join(' ')}: ${stderr}`);
  return stdout;
}

// Packing builds anew, which must not take dist/ from under the other tests.
let copy;

beforeAll(async () => {
  copy = folderWith();
  const files = await must('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], ROOT);
  for (const file of files.split('\0').filter(Boolean)) cpSync(join(ROOT, file), join(copy, file));
  const identity = [
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
  ];
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    [...identity, 'commit', '-qm', 'Copy'],
  ])
    await must('git', args, copy);
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
});

test.each([
  [
    'npm pack',
    async () => join(copy, (await must('npm', ['pack', '--silent'], copy)).trim().split('\n').at(-1)),
  ],
  ['a git URL', () => `git+${pathToFileURL(copy)}`],
])(
  'installed from %s, the commands and the library run with the shipped packs',
  { timeout: 400_000 },
  async (_, source) => {
    const cwd = folderWith({ 'package.json': { type: 'module' } });
    await must('npm', ['install', ...NPM_FLAGS, await source()], cwd);
    const cli = join(cwd, 'node_modules/.bin/plimsoll');

    const checked = await run(cli, ['check', join(ROOT, 'examples/faulty/hive.yaml')], { cwd });
    expect(checked).toMatchObject({ code: 1, stdout: expect.stringContaining('spec.platform.aws.region') });

    const server = await serve([], { cli, cwd });
    try {
      const [, url, body] = await server.until(() => /curl -sk (\S+) -d '(.*)'/.exec(server.output()));
      expect((await call(url, { body })).body.response.status.message).toContain(
        'spec.version: "latest" is not a version',
      );
    } finally {
      await server.stop();
    }

    const script = `import { createEngine } from 'plimsoll';
    const object = { apiVersion: 'apps.foundationdb.org/v1beta2', kind: 'FoundationDBCluster', spec: { version: '6.3.0' } };
    console.log(createEngine().admit(object).results.find(({ result }) => result === 'fail').field);`;
    expect(await must(process.execPath, ['--input-type=module', '-e', script], cwd)).toBe('spec.version\n');
  },
);
