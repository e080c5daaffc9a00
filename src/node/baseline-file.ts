import { existsSync } from 'node:fs';
import { dirname, join } from 'pathe';
import { MotionQcError } from '../core/base/errors.js';
import { displayPath } from '../core/base/paths.js';
import type { CheckOptions } from '../core/commands/check/options.js';
import type { Config } from '../core/config/config.js';
import { configFileOf } from '../core/config/places.js';
import { nodePlatform } from './platform.js';

export const DEFAULT_BASELINE = 'motionqc.baseline.json';

/** A run's baseline, if it has one, and the places where one is looked for, on all of which its verdicts depend. */
export function findBaseline(
  { baseline, updateBaseline, config: named }: Pick<CheckOptions, 'baseline' | 'updateBaseline' | 'config'>,
  config: Config,
): { path?: string; places: string[] } {
  if (baseline === false && updateBaseline)
    throw new MotionQcError('USAGE', '--update-baseline cannot be used with --no-baseline.', 'Leave one out.');
  if (baseline === false) return { places: [] };
  if (baseline !== undefined) return { path: baseline, places: [baseline] };
  const found = named ? undefined : configFileOf(nodePlatform, config);
  const places = [
    DEFAULT_BASELINE,
    ...(found ? [displayPath(config.cwd, join(dirname(found), DEFAULT_BASELINE))] : []),
  ];
  return { path: places.find(existsSync) ?? (updateBaseline ? DEFAULT_BASELINE : undefined), places };
}
