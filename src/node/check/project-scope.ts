import { resolve } from 'pathe';
import { MotionQcError } from '../../core/base/errors.js';
import { contains, displayPath } from '../../core/base/paths.js';
import { count } from '../../core/base/text.js';
import { isIgnored } from '../../core/config/settings.js';
import type { Notice } from '../../core/gate/report.js';
import { setsAmong } from '../../core/states/sets-among.js';
import type { StateSet } from '../../core/states/state-set.js';
import { discover } from '../discover.js';
import type { Scope, Started } from './run.js';

const namesOf = (sets: StateSet[]): string[] => sets.map(({ name }) => name);

const unknownNotice = (things: number): Notice => ({
  code: 'PROJECT_UNKNOWN',
  message: `${count(things, 'thing')} in the engine’s project could not be read, and the report lists each as unknown.`,
});

/**
 * With its own folder for an input, a run is about the whole project, which may have sets and no model. With no inputs
 * it is too, but for the scenery.
 */
export async function projectScope(
  inputs: string[],
  project: string,
  { config: own, stateSets, pool }: Started,
): Promise<Scope> {
  const absolute = (path: string): string => resolve(own.cwd, path);
  const shown = (path: string): string => displayPath(own.cwd, path);
  const folder = absolute(project);
  const others = inputs.filter((input) => typeof input !== 'string' || absolute(input) !== folder);
  const given = others.length > 0 ? discover(others, own) : [];
  const engine = await pool.run('engine', { folder, inputs: given.map(absolute) });
  const config = { ...own, layers: [...engine.layers, ...own.layers], sources: [...own.sources, ...engine.sources] };
  const isWhole = others.length < inputs.length || inputs.length === 0;
  const scenery = new Set(inputs.length === 0 ? engine.scenery : []);
  const found = isWhole ? engine.models.filter((path) => !scenery.has(path)) : [];
  const paths = [...new Set([...given, ...found.map(shown)])].filter((path) => !isIgnored(config, path)).sort();

  const declared = engine.sets.filter(({ source }) => !isIgnored(config, source));
  const played = setsAmong(declared, paths, own.cwd);
  const isInRun = (set: StateSet): boolean =>
    isWhole || played.includes(set) || others.some((input) => contains(absolute(input), set.source));
  const sets = [...setsAmong(stateSets, paths, own.cwd), ...declared.filter(isInRun)];
  if (paths.length + sets.length === 0)
    throw new MotionQcError(
      'NO_FILES',
      `${project} has no animated model and no state machine.`,
      'Name the folder that holds the game’s characters.',
    );
  const unread = engine.unread.length + sets.reduce((sum, set) => sum + (set.unread?.length ?? 0), 0);
  return {
    config,
    paths,
    sets,
    setNames: namesOf([...stateSets, ...engine.sets]),
    unknown: engine.unread.map((item) => ({ ...item, file: shown(item.file) })),
    notices: unread > 0 ? [unknownNotice(unread)] : [],
  };
}
