import { dirname, resolve } from 'pathe';
import { MotionQcError } from '../../core/base/errors.js';
import { contains, displayPath } from '../../core/base/paths.js';
import { count, listed } from '../../core/base/text.js';
import type { CheckOptions } from '../../core/commands/check/options.js';
import { isIgnored, layersFor, mergeLayers } from '../../core/config/settings.js';
import { isModelName } from '../../core/formats/read.js';
import type { Notice } from '../../core/gate/report.js';
import { failedReport } from '../../core/gate/verdict.js';
import { setsAmong } from '../../core/states/sets-among.js';
import type { StateSet } from '../../core/states/state-set.js';
import { discover, expand, vetPaths } from '../discover.js';
import { changedInProject, earlierProject } from './project-changes.js';
import type { Scope, Started } from './run.js';
import { listModels } from './survey.js';

const POINTER = {
  code: 'GIT_LFS_POINTER',
  message: 'The file is a Git LFS pointer, so what the game plays by it is not known.',
  hint: 'Run "git lfs pull"; in GitHub Actions, check out with lfs: true.',
};

const unknownNotice = (things: number): Notice => ({
  code: 'PROJECT_UNKNOWN',
  message: `${count(things, 'thing')} in the engine’s project could not be read, and the report lists each as unknown.`,
});

function unusedNotice(paths: string[]): Notice {
  const folders = new Map<string, number>();
  for (const path of paths) folders.set(dirname(path), (folders.get(dirname(path)) ?? 0) + 1);
  const largest = [...folders].sort((a, b) => b[1] - a[1]).map(([folder, models]) => `${models} in ${folder}/`);
  const which = paths.length > 3 ? listed(largest, 3) : listed(paths);
  return {
    code: 'UNUSED_MODELS',
    message: `${count(paths.length, 'model that nothing in the project uses was', 'models that nothing in the project uses were')} not judged: ${which}. To include them, add --unused, or name their files or folders as inputs.`,
  };
}

/**
 * With no inputs, or a folder that holds the project, a run is about the whole project, which may have sets and no
 * model. That leaves out the models that nothing uses, and with no inputs the scenery too.
 */
export async function projectScope(
  inputs: string[],
  project: string,
  options: CheckOptions,
  { config: own, stateSets, pool }: Started,
): Promise<Scope> {
  vetPaths(inputs);
  const absolute = (path: string): string => resolve(own.cwd, path);
  const shown = (path: string): string => displayPath(own.cwd, path);
  const folder = absolute(project);
  const wholes = inputs.filter((input) => input !== '' && contains(absolute(input), folder));
  const others = inputs.filter((input) => !wholes.includes(input));
  const isWhole = wholes.length > 0 || inputs.length === 0;
  const beside = wholes.flatMap((input) => (absolute(input) === folder ? [] : expand(input).paths));
  const given = [
    ...(others.length > 0 ? discover(others, own) : []),
    ...beside.filter((path) => !contains(folder, absolute(path))).map(shown),
  ];

  const scanned = await pool.run('scanProject', { folder });
  const listings = await listModels(scanned.paths.filter(isModelName), options, pool);
  const job = { folder, inputs: given.map(absolute), scan: { ...scanned, listings } };
  const engine = await pool.run('engine', job);
  const config = { ...own, layers: [...engine.layers, ...own.layers], sources: [...own.sources, ...engine.sources] };

  const scenery = new Set(engine.scenery);
  const candidates = (isWhole ? engine.models : []).filter(
    (path) => !(inputs.length === 0 && scenery.has(path)) && !isIgnored(config, path),
  );
  // What the config asks for is used, whatever the project says.
  const wanted = new Set([...job.inputs, ...stateSets.flatMap(({ files }) => files)]);
  const isWanted = (path: string): boolean => wanted.has(path) || 'requiredClips' in mergeLayers(layersFor(own, path));
  const unused = new Set(options.unused ? [] : engine.unused.filter((path) => !isWanted(path)));
  // Where nothing at all is used, the game must load its models in a way that was not seen.
  if (engine.sets.length === 0 && engine.models.every((path) => unused.has(path))) unused.clear();
  const found = candidates.filter((path) => !unused.has(path)).map(shown);
  const paths = [...new Set([...given, ...found])].filter((path) => !isIgnored(config, path)).sort();
  const leftOut = candidates.filter((path) => unused.has(path)).map(shown);

  const declared = engine.sets.filter(
    ({ source, files, isUnused }) =>
      !isIgnored(config, source) &&
      (!isUnused || options.unused || [source, ...files].some((path) => wanted.has(path))),
  );
  const played = new Set(setsAmong(declared, paths, own.cwd));
  const isInRun = (set: StateSet): boolean =>
    isWhole || played.has(set) || others.some((input) => contains(absolute(input), set.source));
  const sets = [...setsAmong(stateSets, paths, own.cwd), ...declared.filter(isInRun)];
  const pointers = engine.pointers.filter((path) => !isIgnored(config, path));
  if (paths.length + sets.length + pointers.length + leftOut.length === 0)
    throw new MotionQcError(
      'NO_FILES',
      `${shown(folder) || 'The project'} has no animated model and no state machine.`,
      'Name the folder that holds the game’s characters.',
    );
  const unread = engine.unread.length + sets.reduce((sum, set) => sum + (set.unread?.length ?? 0), 0);
  return {
    config,
    paths,
    sets,
    setNames: [...stateSets, ...engine.sets].map(({ name }) => name),
    unknown: engine.unread.map((item) => ({ ...item, file: shown(item.file) })),
    unused: leftOut,
    unreadable: pointers.map((path) => failedReport(shown(path), POINTER)),
    notices: [...(unread > 0 ? [unknownNotice(unread)] : []), ...(leftOut.length > 0 ? [unusedNotice(leftOut)] : [])],
    inGame: {
      models: engine.models.filter((path) => !isIgnored(config, path)),
      unused: [...unused],
      playedOn: engine.playedOn,
      listings,
    },
    changedInProject: (changes) => changedInProject(job, engine, changes, pool),
    earlierProject: (past, isSame) => earlierProject(job, past, isSame, pool),
  };
}
