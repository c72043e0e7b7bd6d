import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { policy, toYaml, widget } from '../support/engine.js';
import { folderWith } from '../support/plimsoll.js';
import { check, example, lineOf, repository } from './support.js';

const [FOUNDATIONDB, KUBERMATIC, HIVE] = ['foundationdb', 'kubermatic', 'hive'].map(example);
const MOVED_DC = KUBERMATIC.replace('hetzner-fsn1', 'hetzner-hel1');
const DC = `${lineOf(KUBERMATIC, 'dc:')} fail spec.cloud.dc`;

const checkCommit = (before, after, args = ['.']) =>
  check([...args, '--base', 'HEAD~'], { cwd: repository(before, after) });

describe.concurrent('--base', () => {
  test('a FoundationDB downgrade across minors fails at its line', async () => {
    const downgraded = FOUNDATIONDB.replace(/version: 7\.3\.\d+/, 'version: 7.1.57');
    const { code, failures } = await checkCommit({ 'db.yaml': FOUNDATIONDB }, { 'db.yaml': downgraded });
    expect([code, failures]).toEqual([1, [`db.yaml:${lineOf(downgraded, '7.1.57')} fail spec.version`]]);
    expect((await check(['-'], { input: downgraded })).code).toBe(0);
  });

  test('a new Kubermatic datacenter fails at its line', async () => {
    const { code, remarks } = await checkCommit({ 'k.yaml': KUBERMATIC }, { 'k.yaml': MOVED_DC });
    expect([code, remarks]).toEqual([1, [`k.yaml:${DC}`]]);
  });

  test('moving files passes, although one object is protected from deletion', async () => {
    const { code, failures, summary } = await checkCommit(
      { 'a.yaml': HIVE, 'b.yaml': KUBERMATIC, 'c.yaml': FOUNDATIONDB },
      { 'new/é "x".yaml': `${KUBERMATIC}---\n${HIVE}`, 'new/db.yml': FOUNDATIONDB },
    );
    expect([code, failures, summary.objects]).toEqual([0, [], 3]);
  });

  test('a change does not hide in a move, even from outside the checked paths', async () => {
    const { remarks } = await checkCommit({ 'old/k.yaml': KUBERMATIC }, { 'new/k.yaml': MOVED_DC }, ['new']);
    expect(remarks).toEqual([`new/k.yaml:${DC}`]);
  });

  test('a move out of the checked paths warns', async () => {
    const after = { 'live/k.yaml': KUBERMATIC, 'attic/h.yaml': HIVE };
    const { code, stderr } = await checkCommit({ 'live/h.yaml': HIVE }, after, ['live']);
    expect([code, stderr]).toEqual([
      0,
      expect.stringContaining('attic/h.yaml:1:1: this object moved here from live/h.yaml'),
    ]);
  });

  test.for([['.'], ['gone'], ['gone/h.yaml']])(
    'a protected delete fails when %s is checked',
    async (args) => {
      const { code, failures } = await checkCommit({ 'gone/h.yaml': HIVE }, {}, args);
      expect([code, failures]).toEqual([1, [expect.stringContaining('gone/h.yaml:')]]);
    },
  );

  test('one name in two environments is two objects', async () => {
    const before = { 'prod/k.yaml': KUBERMATIC, 'stage/k.yaml': MOVED_DC };
    const moved = { 'z/prod/k.yaml': KUBERMATIC, 'a/stage/k.yaml': MOVED_DC };
    expect((await checkCommit(before, moved)).code).toBe(0);
    const promoted = { 'z/prod/k.yaml': MOVED_DC, 'a/stage/k.yaml': MOVED_DC };
    expect((await checkCommit(before, promoted)).remarks).toEqual([`z/prod/k.yaml:${DC}`]);
    const copied = { 'prod/k.yaml': KUBERMATIC, 'stage/k.yaml': MOVED_DC };
    expect((await checkCommit({ 'prod/k.yaml': KUBERMATIC }, copied, ['stage'])).code).toBe(0);
  });

  test('it works from outside the repository, and through a link', async () => {
    const link = join(folderWith(), 'link');
    symlinkSync(repository({ 'k.yaml': KUBERMATIC }, { 'k.yaml': MOVED_DC }), link);
    expect((await check([link, '--base=HEAD~'])).remarks).toEqual([`${link}/k.yaml:${DC}`]);
  });

  test('a file that breaks is no deletion, and one that is mended passes', async () => {
    const [good, broken] = [{ 'h.yaml': HIVE }, { 'h.yaml': `${HIVE}a: [` }];
    expect(await checkCommit(good, broken)).toMatchObject({ code: 2, remarks: [] });
    expect(await checkCommit(broken, good)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('cannot be read at HEAD~'),
    });
  });

  test.for([
    [['.', '--base=nowhere'], '--base nowhere: there is no such commit'],
    [['.', '--base=--output=x'], 'there is no such commit'],
    [['-', '--base=HEAD'], 'name it with --base-path'],
    [['typo', '--base=HEAD'], 'typo: no such file or directory'],
    [['.', '..', '--base=HEAD'], '..: this is outside the repository'],
  ])('%j cannot be checked', async ([args, cause]) => {
    const { code, stderr } = await check(args, { cwd: repository({ 'h.yaml': HIVE }) });
    expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
  });
});

describe.concurrent('--base-path', () => {
  const against = (spec, old, now) => {
    const cwd = folderWith({ 'policy.yaml': toYaml([policy(spec)]), 'old.json': old });
    return check(['-', '--base-path=old.json', '--policies=policy.yaml'], {
      cwd,
      input: JSON.stringify(now),
    });
  };

  test('the old side is mutated first, and keeps what only its creation gave it', async () => {
    const spec = {
      mutations: [{ name: 'zone', operations: ['CREATE'], defaults: { spec: { zone: 'north' } } }],
      validations: [{ name: 'fixed', immutable: ['spec.zone', 'spec.size'] }],
    };
    expect((await against(spec, widget(), widget({ zone: 'north' }))).code).toBe(0);
    expect((await against(spec, widget(), widget({ other: 1 }))).code).toBe(0);
    expect((await against(spec, widget({ size: 1 }), widget())).remarks).toEqual([
      '<stdin>:1 fail spec.size',
    ]);
  });

  test('a rule that needs the status is not checked, unless the old side has one', async () => {
    const spec = { validations: [{ name: 'idle', expression: '!status.busy', message: 'is busy' }] };
    const { code, results } = await against(spec, widget(), widget({ size: 1 }));
    expect([code, results]).toMatchObject([
      0,
      [{ result: 'skip', message: expect.stringContaining('not checked') }],
    ]);
    const known = await against(spec, { ...widget(), status: { busy: true } }, widget({ size: 1 }));
    expect(known.results).toMatchObject([{ message: expect.stringContaining('is busy') }]);
  });

  test('what cannot be converted is shown as not checked', async () => {
    const spec = { validations: [{ name: 'fixed', immutable: ['spec.size'] }] };
    const beta = { ...widget({ size: 1 }), apiVersion: 'example.com/v1beta1' };
    expect((await against(spec, beta, beta)).remarks).toEqual(['<stdin>:1 skip version']);
    expect((await against(spec, beta, widget())).remarks).toEqual(['<stdin>:1 skip version']);
  });

  test('a renderer that prints nothing is an error', async () => {
    const { code, stderr } = await check(['-', '--base-path=examples/clusters/kubermatic.yaml']);
    expect([code, stderr]).toEqual([2, expect.stringContaining('no Kubernetes object was found')]);
  });
});
