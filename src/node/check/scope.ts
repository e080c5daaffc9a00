import type { Config } from '../../core/judge/config.js';
import type { Report } from '../../core/judge/report.js';
import { setsAmong } from '../../core/states/sets-among.js';
import type { StateSet } from '../../core/states/state-set.js';
import type { CheckOptions } from '../commands/options.js';
import { discover } from '../discover.js';
import type { Started } from './check-all.js';

/** All that a run is about, before `--changed` and `--shard` take their share. */
export interface Scope {
  /** With an engine project's import settings under its own. */
  config: Config;
  paths: string[];
  sets: StateSet[];
  /** Of every set that is declared, in this run or not. */
  setNames: string[];
  unknown: NonNullable<Report['unknown']>;
}

export async function findScope(
  inputs: string[],
  _options: CheckOptions,
  { config, stateSets }: Started,
): Promise<Scope> {
  const paths = await discover(inputs, config);
  return {
    config,
    paths,
    sets: setsAmong(stateSets, paths, config.cwd),
    setNames: stateSets.map(({ name }) => name),
    unknown: [],
  };
}
