import type { BuildResult } from '../../core/build/results.js';
import type { BuildOptions } from '../../core/commands/build/options.js';
import { DEFAULT_CACHE } from '../../core/commands/option-groups.js';
import type { Config } from '../../core/config/config.js';
import { Cache } from '../cache.js';
import { filesRead } from '../dependencies.js';
import { Pool } from '../pool.js';
import type { ReportFolder } from '../report-folder.js';
import { vetReportOptions } from '../write-reports.js';
import type { Fingerprints } from './fingerprints.js';
import { gateBuild } from './gate.js';
import { makeOutputs, stagesOf } from './make.js';
import { describeOutputs, refuseInputs } from './outputs.js';
import type { Plan } from './plan.js';
import { publishBuild } from './publish.js';
import { writeStamp } from './stamp.js';

/** The gate and its sheets. */
const GATE_STAGES = 2;

function inputsOf({ inputs }: Plan, config: Config): Promise<string[]> {
  // A setting may name a tier as the skeleton or the mesh for other files, and that does not make it an input.
  const layers = config.layers.map(({ skeleton: _, mesh: __, ...layer }) => layer);
  const paths = inputs.map(({ path }) => path);
  return filesRead({ ...config, layers }, paths);
}

/** Makes the outputs in memory, judges them, and writes them if all pass. */
export async function runBuild(
  plan: Plan,
  config: Config,
  fingerprints: Fingerprints,
  options: BuildOptions,
  folder: ReportFolder,
): Promise<BuildResult> {
  const { force, onProgress } = options;
  folder.begin();
  vetReportOptions(options);
  await refuseInputs(plan.outputs, await inputsOf(plan, config));

  const pool = new Pool(options);
  const progress = { done: 0, total: stagesOf(plan) + GATE_STAGES };
  const advance = (path: string): void => onProgress?.({ done: ++progress.done, total: progress.total, path });
  const cache = options.cache === false ? undefined : new Cache(options.cacheDir ?? DEFAULT_CACHE);
  const run = { plan, config, pool, fingerprints, cache, force, advance };
  try {
    onProgress?.({ ...progress });
    const made = await makeOutputs(run);
    const report = await gateBuild(run, made, options, folder);
    const written = report.verdict === 'pass' ? await publishBuild(run, made) : undefined;
    // Without a stamp the next build draws the sheets that this one could not.
    const lacksSheets = report.notices.some(({ code }) => code === 'RENDER_FAILED');
    if (written && !lacksSheets) await writeStamp(fingerprints, options, folder, report);

    // Every tier plays the same clips, so a state set that fails, fails them all.
    const setFails = report.sets?.some(({ verdict }) => verdict === 'fail');
    const outputs = describeOutputs(
      plan.outputs,
      made.outputs.map(({ path, made: measured, error }, at) => ({
        verdict: setFails ? 'fail' : report.files[at].verdict,
        status: !written ? 'not written' : written.includes(path) ? 'written' : 'current',
        measured,
        error,
      })),
    );
    return {
      verdict: report.verdict,
      inputs: made.inputs,
      ...outputs,
      report,
      folder: folder.path,
      notices: report.notices,
    };
  } finally {
    await pool.close();
  }
}
