import { dirname, join, parse } from 'node:path';
import { resolve } from 'pathe';
import * as z from 'zod';
import { type OptionShape, strings, vetOptions } from '../../core/base/options.js';
import type { FixResult } from '../../core/commands/fix/result.js';
import { configFor } from '../config-for.js';
import { filesRead } from '../dependencies.js';
import { oneFile } from '../discover.js';
import { finishExtras } from '../extras.js';
import { modelEnding, vetModelOutput, writeModel } from '../output.js';
import { runAlone } from '../pool.js';
import { JUDGING, READING } from './option-shapes.js';
import type { JudgingOptions, ReadingOptions } from './options.js';

export interface FixOptions extends ReadingOptions, JudgingOptions {
  /** The repaired GLB. Default: <name>.fixed.glb beside the input. */
  out?: string;
  /** Write nothing. */
  dryRun?: boolean;
  /** Names of repairs, or ids of the rules that they mend. Default: all that need no asking. */
  only?: string[];
  /** Also pin planted feet, with two-bone IK. */
  lockFeet?: boolean;
  /** Also remove root travel. */
  inPlace?: boolean;
  /** A Godot, Unity or Unreal project, whose loop flags and state sets the file is judged by. */
  project?: string;
  /** Store loop, speed and footsteps in each animation's extras. */
  extras?: boolean;
}

const SHAPE: OptionShape<FixOptions> = {
  ...READING,
  ...JUDGING,
  out: z.string(),
  dryRun: z.boolean(),
  only: strings,
  lockFeet: z.boolean(),
  inPlace: z.boolean(),
  project: z.string(),
  extras: z.boolean(),
};

/** Repairs what the gate finds and can safely mend, writes a new file, and judges it. */
export async function fix(input: string, given: FixOptions = {}): Promise<FixResult> {
  const options = vetOptions('fix', SHAPE, given);
  const config = await configFor(options, [input]);
  const path = oneFile(input, config);
  const {
    out = join(dirname(path), `${parse(path).name}.fixed${modelEnding(path)}`),
    only,
    lockFeet,
    inPlace,
    dryRun,
  } = options;
  await vetModelOutput(out, await filesRead(config, [path]));
  const engine =
    options.project === undefined
      ? undefined
      : await runAlone('engine', { folder: options.project, inputs: [resolve(path)] }, options);
  const { glb, sets, resources, ...fixed } = await runAlone(
    'fix',
    { path, config, only, lockFeet, inPlace, engine },
    options,
  );
  if (!dryRun) await writeModel(out, await finishExtras(glb, path, config, options), path, resources);
  const verdict = sets.some((set) => set.verdict === 'fail') ? 'fail' : fixed.report.verdict;
  return { verdict, input: path, output: dryRun ? undefined : out, ...fixed, ...(sets.length > 0 && { sets }) };
}
