import { existsSync } from 'node:fs';
import pLimit from 'p-limit';
import { isModelName } from '../../core/formats/read.js';
import type { SetOutcomes } from '../../core/gate/judge-sets.js';
import type { DependencyList } from '../dependencies.js';
import { type Changes, mayDiffer } from '../git.js';
import type { Scope } from './run.js';

/** The files and state sets whose verdicts may differ from what they were. `dependencies` leave out the project's own files. */
export async function onlyChanged(
  { paths, sets, changedInProject, recastBy }: Scope,
  changes: Changes,
  dependencies: DependencyList,
  fromSets?: SetOutcomes,
): Promise<Pick<Scope, 'paths' | 'sets'>> {
  const inProject = await changedInProject?.(changes);
  const recast = await recastBy?.(changes);
  // A model that was deleted may have been one of a set's, and leaves no trace in it.
  const hasLostModel = [...changes.paths].some((path) => isModelName(path) && !existsSync(path));
  const files = await pLimit(4).map(paths, async (path) => mayDiffer(await dependencies.of(path), changes));
  const inSets = await pLimit(4).map(sets, async (set) => mayDiffer(await dependencies.ofSet(set), changes));
  return {
    // A change to one file of a set can put another at fault, so a file with such a finding counts as changed.
    paths: paths.filter(
      (path, at) => files[at] || inProject?.has(path) || recast?.has(path) || fromSets?.get(path)?.findings.length,
    ),
    sets: sets.filter((set, at) => inSets[at] || inProject?.has(set) || hasLostModel),
  };
}
