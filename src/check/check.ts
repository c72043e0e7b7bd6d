/** One run of `plimsoll check`. */
import type { Manifest } from '../manifests/read.js';
import type { Report } from '../report/report.js';
import { Admission } from './admission.js';
import { judge, type Change } from './judge.js';
import { pair, type Pairing } from './pairing.js';
import { Workspace, type InputOptions } from './workspace.js';

export interface CheckOptions extends InputOptions {
  readonly base?: string;
  readonly basePath?: readonly string[];
  readonly kubeconfig?: string;
  readonly drift: boolean;
}

export async function check(paths: readonly string[], options: CheckOptions, report: Report): Promise<void> {
  const workspace = new Workspace(options, report);
  const git =
    options.base === undefined
      ? undefined
      : new (await import('./base.js')).GitBase(options.base, paths, workspace.isExcluded);
  const manifests = await workspace.read(paths.filter((path) => !git?.isDeleted(path)));
  const rendered = await renderedBase(options, workspace);
  const surroundings = await workspace.surroundings(manifests);
  // What a commit held, and so what was deleted, is read only once the policies can say what an object is.
  const offline = new Admission(
    workspace.policies(git ? undefined : [...manifests, ...rendered]),
    surroundings,
  );

  const pairing = git
    ? git.pair(manifests, offline.identify, workspace)
    : pair(manifests, rendered, offline.identify);
  // What a broken file holds would look deleted.
  const written = changesOf(manifests, workspace.hasErrors ? { ...pairing, removed: [] } : pairing);
  // Nor does a renderer that failed and printed nothing delete everything.
  workspace.expectObjects(git ? written.length : manifests.length, paths);

  const { admission, changes } =
    options.kubeconfig === undefined
      ? { admission: offline, changes: written }
      : await (
          await import('./live.js')
        ).withCluster(options.kubeconfig, { offline, surroundings, changes: written });
  for (const change of changes) await report.add(judge(change, admission, options));
}

async function renderedBase({ basePath }: CheckOptions, workspace: Workspace): Promise<Manifest[]> {
  if (!basePath) return [];
  const manifests = await workspace.readAside(basePath);
  const message = 'the old side has no object, so every object is judged as new';
  if (manifests.length === 0) workspace.notice({ severity: 'warning', file: basePath.join(', '), message });
  return manifests;
}

const changesOf = (manifests: readonly Manifest[], { pairs, removed }: Pairing): Change[] => [
  ...manifests.map((manifest) => ({ manifest, isDeletion: false, previous: pairs.get(manifest)?.value })),
  ...removed.map((manifest) => ({ manifest, isDeletion: true, previous: manifest.value })),
];
