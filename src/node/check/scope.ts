import type { CheckOptions } from '../../core/commands/check/options.js';
import { projectFolder } from '../../core/config/config.js';
import { setsAmong } from '../../core/states/sets-among.js';
import { discover } from '../discover.js';
import { projectScope } from './project-scope.js';
import type { Scope, Started } from './run.js';

export async function findScope(inputs: string[], options: CheckOptions, started: Started): Promise<Scope> {
  const project = projectFolder(started.config, options.project);
  if (project !== undefined) return projectScope(inputs, project, options, started);
  const { config, stateSets } = started;
  const paths = discover(inputs, config);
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
