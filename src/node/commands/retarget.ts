import { existsSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import * as z from 'zod';
import { MotionQcError } from '../../core/base/errors.js';
import { type OptionShape, strings, vetOptions } from '../../core/base/options.js';
import type { RetargetResult } from '../../core/commands/retarget/result.js';
import type { SourceMap } from '../../core/commands/retarget/source-maps.js';
import { QUALITIES, type Quality } from '../../core/retarget/outcome.js';
import { loadRigMap } from '../../core/rig/rig-map.js';
import { configFor } from '../config-for.js';
import { filesRead } from '../dependencies.js';
import { discover, expand, oneFile, vetPaths } from '../discover.js';
import { finishExtras } from '../extras.js';
import { namesModel, vetModelOutput, writeModel } from '../output.js';
import { nodePlatform } from '../platform.js';
import { runAlone } from '../pool.js';
import { drawSheets } from '../render/sheets.js';
import { type ReportFolder, replaceReport } from '../report-folder.js';
import { DRAWING, JUDGING, READING } from './option-shapes.js';
import type { JudgingOptions, ReadingOptions, SheetOptions } from './options.js';

export interface RetargetOptions extends ReadingOptions, JudgingOptions, SheetOptions {
  /** The character that is to play the clips. */
  to: string;
  /** A .glb path, or a folder. Default: <target>-animated.glb. */
  out?: string;
  /** Rig maps, each for the sources that it fits, or as "GLOB=MAP" for those that match. Default: detected. */
  sourceMap?: string | string[];
  /** A built-in rig map's name, or the path of one. Default: detected. */
  targetMap?: string;
  /** A poorer mapping is refused. Default: good. */
  minQuality?: Quality;
  /** Globs of the names of the clips to take. Default: all. */
  keep?: string[];
  /** Remove root travel. */
  inPlace?: boolean;
  /** Whether the target's own clips stay in the result. Default: true. */
  targetClips?: boolean;
  /** Store loop, speed and footsteps in each animation's extras. */
  extras?: boolean;
}

const SHAPE: OptionShape<RetargetOptions> = {
  ...READING,
  ...JUDGING,
  ...DRAWING,
  to: z.string(),
  out: z.string(),
  sourceMap: z.union([z.string(), strings]),
  targetMap: z.string(),
  minQuality: z.enum(QUALITIES),
  keep: strings,
  inPlace: z.boolean(),
  targetClips: z.boolean(),
  extras: z.boolean(),
};

/** A path may itself hold "=". */
function parseSourceMap(text: string): SourceMap {
  const at = text.indexOf('=');
  return at < 1 || existsSync(text) ? { map: text } : { files: text.slice(0, at), map: text.slice(at + 1) };
}

/** Moves clips onto another humanoid rig, and measures and judges the result. */
export async function retarget(inputs: string | readonly string[], given: RetargetOptions): Promise<RetargetResult> {
  const options = vetOptions('retarget', SHAPE, { ...given });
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
  const { targetMap, minQuality = 'good', keep, inPlace, targetClips = true, sheets = true } = options;
  const sourceMaps = [options.sourceMap || []].flat().map(parseSourceMap);
  for (const map of [...sourceMaps.map((own) => own.map), targetMap]) if (map) loadRigMap(nodePlatform, map);
  const [paths, to] = [discover([inputs].flat(), config), oneFile(options.to, config)];
  await vetModelOutput(out, await filesRead(config, [...paths, to]));

  const job = { sources: paths, to, config, sourceMaps, targetMap, minQuality, keep, inPlace, targetClips, sheets };
  const { glb, report, sources, leftOut, kept, drawings } = await runAlone('retarget', job, options);
  if (!glb || !report) {
    folder.clear();
    return { verdict: 'fail', target: to, minQuality, sources, leftOut, notices: [] };
  }
  await writeModel(out, await finishExtras(glb, to, config, options), to);

  const batches = drawings.map((drawing, at) => ({
    ...drawing,
    folder: paths.length > 1 ? `sheets/${at + 1}` : 'sheets',
  }));
  const drawn = await drawSheets(batches, folder, options.browser ?? config.browser);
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
    output: { path: out, folder: folder.path, report: result, kept },
    notices: drawn.notices,
  };
}
