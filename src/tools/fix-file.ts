import { MotionQcError } from '../base/errors.js';
import { suggest } from '../base/json.js';
import { saveWithClips } from '../edit/save.js';
import { parseAsset } from '../formats/read.js';
import { judgeFile } from '../gate/check-file.js';
import type { Config } from '../gate/config.js';
import { openAsset, openFile } from '../gate/open.js';
import { loadRules } from '../gate/plugins.js';
import { readOptionsFor } from '../gate/settings.js';
import type { FileReport } from '../report/schema.js';
import { fixClip, type RepairOutcome } from './fix-clip.js';
import { REPAIRS, type Repair } from './repairs.js';

export interface FixJob {
  path: string;
  config: Config;
  /** Names of repairs, or ids of the rules that they mend. Default: all that need no asking. */
  only?: string[];
  lockFeet?: boolean;
  inPlace?: boolean;
}

export interface FixResult {
  glb: Uint8Array;
  clips: { name: string; outcomes: RepairOutcome[] }[];
  /** The gate's report on the result. */
  report: FileReport;
  /** Files that the input reads, which must not be overwritten either. */
  resources: string[];
}

export function chooseRepairs({ only, lockFeet, inPlace }: Omit<FixJob, 'path' | 'config'>): Repair[] {
  const names = REPAIRS.flatMap(({ name, rules }) => [name, ...rules]);
  const unknown = only?.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new MotionQcError(
      'USAGE',
      `There is no repair "${unknown}".`,
      suggest(
        unknown,
        REPAIRS.map(({ name }) => name),
      ),
    );
  const asked = [lockFeet && 'lock-feet', inPlace && 'in-place'];
  return REPAIRS.filter(
    ({ name, rules, onRequest }) =>
      asked.includes(name) || (only ? [name, ...rules].some((word) => only.includes(word)) : !onRequest),
  );
}

export async function fixFile(job: FixJob): Promise<FixResult> {
  const { path, config } = job;
  const repairs = chooseRepairs(job);
  const rules = await loadRules(config.plugins);
  const file = await openFile(path, config);
  const { asset, model } = file;
  const fixed = model.clips.map((clip) => fixClip(file, clip, rules, repairs));
  const edits = fixed.map(({ clip }, keep) => ({
    keep,
    tracks: clip.tracks.filter((track) => !model.clips[keep].tracks.includes(track)),
  }));
  const untouched =
    asset.format === 'glb' && asset.resources.used.size === 0 && edits.every(({ tracks }) => tracks.length === 0);
  const glb = (untouched && asset.bytes) || (await saveWithClips(asset, model, edits));

  // Judged from the bytes that will be written, under the input's name and settings.
  const result = await openAsset(await parseAsset(glb, path, readOptionsFor(config, path)), config);
  const { report } = await judgeFile(result, { path, config, wants: { sheets: false, reviews: false, model: false } });
  return {
    glb,
    report,
    clips: fixed.map(({ clip, outcomes }) => ({ name: clip.name, outcomes })),
    resources: [...asset.resources.used.keys()],
  };
}
