import { existsSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { MotionQcError } from '../../core/base/errors.js';
import { vetOptions } from '../../core/base/options.js';
import {
  DEFAULT_QUALITY,
  RETARGET_OPTIONS,
  type RetargetOptions,
  retargetingSchema,
} from '../../core/commands/retarget/options.js';
import type { RetargetResult } from '../../core/commands/retarget/result.js';
import type { SourceMap } from '../../core/commands/retarget/source-maps.js';
import { exportFormatOf } from '../../core/export/result.js';
import { loadRigMap } from '../../core/rig/rig-map.js';
import { configFor } from '../config-for.js';
import { filesRead } from '../dependencies.js';
import { discover, expand, oneFile, vetPaths } from '../discover.js';
import { finishExtras } from '../extras.js';
import { namesModel, vetModelOutput } from '../output.js';
import { nodePlatform } from '../platform.js';
import { runAlone } from '../pool.js';
import { drawSheets } from '../render/sheets.js';
import { type ReportFolder, replaceReport } from '../report-folder.js';
import { saveModel } from '../save-model.js';

/** A path may itself hold "=". */
function parseSourceMap(text: string): SourceMap {
  const at = text.indexOf('=');
  return at < 1 || existsSync(text) ? { map: text } : { files: text.slice(0, at), map: text.slice(at + 1) };
}

/** Moves clips onto another humanoid rig, and measures and judges the result. */
export async function retarget(inputs: string | readonly string[], given: RetargetOptions): Promise<RetargetResult> {
  const options = vetOptions('retarget', RETARGET_OPTIONS, { ...given });
  if (!options.to)
    throw new MotionQcError('USAGE', 'retarget was given no target.', 'Name the character in the "to" option.');
  vetPaths([options.to]);
  const [to = options.to] = expand(options.to).paths;
  const isFile = options.out !== undefined && namesModel(options.out);
  const out = isFile ? (options.out as string) : join(options.out ?? '.', `${parse(to).name}-animated.glb`);
  return replaceReport(join(dirname(out), `${parse(out).name}-report`), 'retarget', (folder) =>
    retargetInto(out, folder, inputs, options),
  );
}

async function retargetInto(
  out: string,
  folder: ReportFolder,
  inputs: string | readonly string[],
  options: RetargetOptions,
): Promise<RetargetResult> {
  const config = await configFor(options, [options.to], [inputs].flat());
  const { targetMap, minQuality = DEFAULT_QUALITY, keep, inPlace, sheets = true } = options;
  // BVH holds one clip.
  const targetClips = options.targetClips !== false && exportFormatOf(out) !== 'bvh';
  const sourceMaps = [options.sourceMap || []].flat().map(parseSourceMap);
  for (const map of [...sourceMaps.map((own) => own.map), targetMap]) if (map) loadRigMap(nodePlatform, map);
  const [paths, to] = [discover([inputs].flat(), config), oneFile(options.to, config)];
  await vetModelOutput(out, await filesRead(config, [...paths, to]));

  const treatment = retargetingSchema.strip().parse(options);
  const job = { sources: paths, to, config, sourceMaps, targetMap, minQuality, keep, inPlace, targetClips, sheets };
  const { glb, report, sources, leftOut, kept, drawings } = await runAlone(
    'retarget',
    { ...job, ...treatment },
    options,
  );
  if (!glb || !report) {
    folder.clear();
    return { verdict: 'fail', target: to, minQuality, sources, leftOut, notices: [] };
  }
  const made = { glb: await finishExtras(glb, to, config, options), path: to };
  const { exported } = await saveModel(out, made, config, options);

  const batches = drawings.map((drawing, at) => ({
    ...drawing,
    folder: paths.length > 1 ? `sheets/${at + 1}` : 'sheets',
  }));
  const drawn = await drawSheets(batches, folder, options);
  for (const [at, own] of drawn.paths.entries())
    for (const [index, sheet] of own.entries()) sources[at].clips[index].sheet = sheet;

  const isFaithful = sources.every(({ clips }) => clips.every(({ faults }) => faults.length === 0));
  const verdict = isFaithful ? report.verdict : 'fail';
  const result = { ...report, path: out };
  await folder.finish({ schemaVersion: 1, verdict, target: to, sources, leftOut, kept, result });
  return {
    verdict,
    target: to,
    minQuality,
    sources,
    leftOut,
    output: { path: out, folder: folder.path, report: result, kept, exported },
    notices: drawn.notices,
  };
}
