import { relative, resolve } from 'pathe';
import { matchesGlob } from '../../core/base/globs.js';
import { contains, SKIPPED } from '../../core/base/paths.js';
import type { CheckOptions } from '../../core/commands/check/options.js';
import { projectFolder } from '../../core/config/places.js';
import { isBlendName } from '../../core/formats/blend.js';
import { setsAmong } from '../../core/states/sets-among.js';
import { discover, expand, vetPaths } from '../discover.js';
import { realOf } from '../past-platform.js';
import { forwardSlashes } from '../platform.js';
import type { Base } from './base.js';
import { withCharacters } from './characters.js';
import { hasMesh } from './peek.js';
import { projectScope } from './project-scope.js';
import type { Scope, Started } from './run.js';

/** Whether an input would stand for a file, were that still there. */
export function wouldFind(input: string, file: string): boolean {
  if (isBlendName(file) && !isBlendName(input)) return false;
  const [own, path] = [realOf(input), file].map(forwardSlashes);
  if (!contains(own, path)) return matchesGlob(own, path);
  return !relative(own, path)
    .split('/')
    .some((step) => SKIPPED.test(step));
}

function plainScope(paths: string[], { config, stateSets }: Started): Scope {
  return {
    config,
    paths,
    sets: setsAmong(stateSets, paths, config.cwd),
    setNames: stateSets.map(({ name }) => name),
    unknown: [],
    unused: [],
    unreadable: [],
    notices: [],
  };
}

/**
 * To find the character of a file of clips, every model is read. A change needs that only for the clips that it touches:
 * those that changed or are in a state set, or all of them if a character changed.
 */
async function worthCasting({ paths, sets }: Scope, base: Base): Promise<string[]> {
  const meshed = new Set(paths.filter(hasMesh));
  if (meshed.size === paths.length) return [];
  const changed = new Set<string>();
  for (const path of paths) if ((await base.statusOf(path)) !== 'same') changed.add(path);
  if (base.deleted.length > 0 || [...changed].some((path) => meshed.has(path))) return paths;
  if (changed.size === 0) return [];
  const played = new Set(sets.flatMap(({ files }) => files));
  return paths.filter((path) => meshed.has(path) || changed.has(path) || played.has(resolve(path)));
}

/** An input whose models have all been deleted since the `base` is no mistake, and a base folder is no input. */
export async function findScope(
  inputs: string[],
  options: CheckOptions,
  started: Started,
  base?: Base,
): Promise<Scope> {
  vetPaths(inputs);
  const project = projectFolder(started.config, options.project);
  const isGone = (input: string): boolean =>
    (project === undefined || !contains(resolve(input), resolve(project))) &&
    base?.deleted.some((path) => wouldFind(input, path)) === true &&
    expand(input).paths.length === 0;
  const present = inputs.filter((input) => !isGone(input));
  if (present.length === 0 && inputs.length > 0) return plainScope([], started);
  const scope =
    project === undefined
      ? plainScope(discover(present, started.config), started)
      : await projectScope(present, project, options, started);
  const source = base?.source;
  const inner = source && 'folder' in source && contains(source.input, source.folder) ? source.folder : undefined;
  const isPresent = (path: string): boolean => !inner || !contains(inner, resolve(started.config.cwd, path));
  const inGame = scope.inGame && { ...scope.inGame, models: scope.inGame.models.filter(isPresent) };
  const whole = { ...scope, inGame, paths: scope.paths.filter(isPresent) };
  const paths = base?.judges && !inGame ? await worthCasting(whole, base) : whole.paths;
  return { ...(await withCharacters({ ...whole, paths }, options, started.pool)), paths: whole.paths };
}
