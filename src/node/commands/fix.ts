import { dirname, join, parse } from 'node:path';
import { resolve } from 'pathe';
import { vetOptions } from '../../core/base/options.js';
import type { Fixed } from '../../core/commands/fix/fix.js';
import { FIX_OPTIONS, type FixOptions } from '../../core/commands/fix/options.js';
import type { FixResult } from '../../core/commands/fix/result.js';
import type { Config } from '../../core/config/config.js';
import { projectFolder } from '../../core/config/places.js';
import { exportFormatOf } from '../../core/export/result.js';
import { configFor } from '../config-for.js';
import { filesRead } from '../dependencies.js';
import { oneFile } from '../discover.js';
import { finishExtras } from '../extras.js';
import { modelEnding, vetModelOutput } from '../output.js';
import { type Pool, runAlone } from '../pool.js';
import { saveModel } from '../save-model.js';

/** The repair itself, in memory, for the format that `out` names. `run` is for a caller that has threads already. */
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

/** Repairs what the gate finds and can safely mend, writes a new file, and judges it. */
export async function fix(input: string, given: FixOptions = {}): Promise<FixResult> {
  const options = vetOptions('fix', FIX_OPTIONS, given);
  const config = await configFor(options, [input]);
  const path = oneFile(input, config);
  const { out = join(dirname(path), `${parse(path).name}.fixed${modelEnding(path)}`), dryRun } = options;
  await vetModelOutput(out, await filesRead(config, [path]));
  const { glb, sets, resources, ...fixed } = await repairModel(path, out, config, options);
  const saved = dryRun ? undefined : await saveModel(out, { glb, path, resources }, config, options);
  const verdict = sets.some((set) => set.verdict === 'fail') ? 'fail' : fixed.report.verdict;
  return {
    verdict,
    input: path,
    output: saved && out,
    exported: saved?.exported,
    ...fixed,
    ...(sets.length > 0 && { sets }),
  };
}
