// The Action's step and the pre-commit hook's command, as their files give them, in real repositories.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { CLI, folderWith } from '../support/plimsoll.js';
import { run } from '../support/processes.js';
import { example, gitIn, lineOf, repository } from './support.js';

const [KUBERMATIC, HIVE] = ['kubermatic', 'hive'].map(example);
const MOVED_DC = KUBERMATIC.replace('hetzner-fsn1', 'hetzner-hel1');

describe.concurrent('the GitHub Action', () => {
  const { inputs, runs } = parse(readFileSync('action.yml', 'utf8'));
  const step = runs.steps.at(-1);

  /** Runs the step in a shallow clone of a pull request's merge commit, as `actions/checkout` leaves it. */
  async function onPullRequest(given) {
    const origin = gitIn(repository({ 'my apps/k.yaml': KUBERMATIC }, { 'my apps/k.yaml': MOVED_DC }));
    const merge = origin('commit-tree', '-m', 'merge', '-p', 'HEAD~', '-p', 'HEAD', 'HEAD^{tree}').trim();
    origin('branch', 'merge', merge);
    origin('branch', 'target', 'HEAD~');
    const [cwd, summary] = [folderWith(), join(folderWith(), 'summary.md')];
    gitIn(cwd)(
      'clone',
      '--quiet',
      '--depth=1',
      '--branch=merge',
      `file://${origin('rev-parse', '--show-toplevel').trim()}`,
      '.',
    );
    const valueOf = (expression) => {
      const [, name] = /inputs\.(\w+)/.exec(expression) ?? [];
      return name ? (given[name] ?? inputs[name].default) : '';
    };
    const env = {
      ...Object.fromEntries(
        Object.entries(step.env).map(([name, expression]) => [name, valueOf(expression)]),
      ),
      ...{ GITHUB_ACTION_PATH: resolve('.'), GITHUB_STEP_SUMMARY: summary },
      ...{ GITHUB_EVENT_NAME: 'pull_request', GITHUB_SHA: merge },
    };
    return { ...(await run('bash', ['-c', step.run], { cwd, env })), summary: readFileSync(summary, 'utf8') };
  }

  test.for([{}, { paths: 'my apps\n', base: 'origin/target' }])(
    'with %j, it fetches the base and annotates the line',
    async (given) => {
      const { code, stdout, summary } = await onPullRequest(given);
      expect(code).toBe(1);
      expect(stdout).toContain(`::error file=my apps/k.yaml,line=${lineOf(MOVED_DC, 'dc:')},`);
      expect(summary).toContain('### Plimsoll: denied');
    },
  );

  test.for([{ base: 'none' }, { args: '--policies=hive\n--no-drift' }])(
    'with %j, it passes',
    async (given) => {
      expect(await onPullRequest(given)).toMatchObject({ code: 0 });
    },
  );
});

test('the pre-commit hook passes a first commit, and stops a change and a deletion', async () => {
  const [{ entry }] = parse(readFileSync('.pre-commit-hooks.yaml', 'utf8'));
  const cwd = folderWith({ 'apps/k.yaml': KUBERMATIC, 'apps/h.yaml': HIVE });
  const git = gitIn(cwd);
  git('init', '--quiet');
  const command = entry.replace('plimsoll', `'${process.execPath}' '${CLI}'`);
  writeFileSync(join(cwd, '.git/hooks/pre-commit'), `#!/bin/sh\n${command} apps\n`, { mode: 0o755 });
  const commit = () => git('add', '--all') + git('commit', '--quiet', '--message=change');

  commit();
  writeFileSync(join(cwd, 'apps/k.yaml'), MOVED_DC);
  expect(commit).toThrow('spec.cloud.dc');
  writeFileSync(join(cwd, 'apps/k.yaml'), KUBERMATIC);
  rmSync(join(cwd, 'apps/h.yaml'));
  expect(commit).toThrow('protected-delete');
});
