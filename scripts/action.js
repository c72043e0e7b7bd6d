// The GitHub Action's step: annotations on the lines, a table in the job's summary, and the exit code of `check`.
import { spawnSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));

const { env } = process;
const linesOf = (text = '') =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
const git = (...args) => spawnSync('git', args, { encoding: 'utf8' });

/** A pull request is checked out as a merge, whose first parent may be newer than the base that the event names. */
function target() {
  const isMerge =
    env.GITHUB_EVENT_NAME === 'pull_request' && git('rev-parse', 'HEAD').stdout.trim() === env.GITHUB_SHA;
  const [, parent] =
    (isMerge && /^parent (\w+)\nparent /m.exec(git('cat-file', 'commit', 'HEAD').stdout)) || [];
  return parent ?? env.PLIMSOLL_TARGET;
}

/** The usual checkout has one commit only. If the fetch fails, `check` says what is missing. */
function fetched(ref) {
  if (git('cat-file', '-e', '--end-of-options', `${ref}^{tree}`).status === 0) return ref;
  const { status } = git(
    'fetch',
    '--no-tags',
    '--depth=1',
    '--end-of-options',
    'origin',
    ref.replace(/^origin\//, ''),
  );
  return status === 0 ? 'FETCH_HEAD' : ref;
}

const flags = linesOf(env.PLIMSOLL_ARGS);
const hasOldSide = flags.some((flag) => flag.startsWith('--base'));
const base = env.PLIMSOLL_BASE || (hasOldSide ? '' : target());
if (base && base !== 'none') flags.push(`--base=${fetched(base)}`);

const check = (format, stdio) =>
  spawnSync(
    process.execPath,
    [CLI, 'check', ...flags, `--output=${format}`, '--', ...linesOf(env.PLIMSOLL_PATHS)],
    { stdio },
  );

process.exitCode = check('github', 'inherit').status ?? 2;
if (env.GITHUB_STEP_SUMMARY) appendFileSync(env.GITHUB_STEP_SUMMARY, check('markdown', 'pipe').stdout);
