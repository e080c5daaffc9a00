import { resolve } from 'pathe';
import type { Fixed } from '../core/commands/fix/fix.js';
import type { FixOptions } from '../core/commands/fix/options.js';
import type { Config } from '../core/config/config.js';
import { projectFolder } from '../core/config/places.js';
import { exportFormatOf } from '../core/export/result.js';
import { finishExtras } from './extras.js';
import { type Pool, runAlone } from './pool.js';

/** What `fix` makes of a file, in memory, for the format that `out` names. `run` is for a caller that has threads already. */
export async function repairModel(
  path: string,
  out: string,
  config: Config,
  options: FixOptions,
  run: Pool['run'] = (task, job) => runAlone(task, job, options),
): Promise<Fixed> {
  const { only, lockFeet, inPlace } = options;
  const folder = projectFolder(config, options.project);
  const engine = folder === undefined ? undefined : await run('engine', { folder, inputs: [resolve(path)] });
  const isForFbx = exportFormatOf(out) === 'fbx';
  const fixed = await run('fix', { path, config, only, lockFeet, inPlace, engine, isForFbx });
  return { ...fixed, glb: await finishExtras(fixed.glb, path, config, options) };
}
