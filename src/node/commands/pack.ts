import * as z from 'zod';
import { type OptionShape, strings, vetOptions } from '../../core/base/options.js';
import { loadConfig } from '../../core/judge/config.js';
import type { PackResult } from '../../core/operations/results.js';
import { filesRead } from '../dependencies.js';
import { discover, oneFile } from '../discover.js';
import { finishExtras } from '../extras.js';
import { vetModelOutput, writeModel } from '../output.js';
import { nodePlatform } from '../platform.js';
import { runAlone } from '../pool.js';
import { READING } from './option-shapes.js';
import type { ReadingOptions } from './options.js';

export interface PackOptions extends ReadingOptions {
  /** The character that is to hold the clips. Default: none, for a file of clips only. */
  onto?: string;
  /** Default: packed.glb. */
  out?: string;
  /** Globs of the names of the clips to take. Default: all. */
  keep?: string[];
  /** Whether to take additive clips. Default: true. */
  additive?: boolean;
  /** Store loop, speed and footsteps in each animation's extras. */
  extras?: boolean;
}

const SHAPE: OptionShape<PackOptions> = {
  ...READING,
  onto: z.string(),
  out: z.string(),
  keep: strings,
  additive: z.boolean(),
  extras: z.boolean(),
};

/** Puts clips that share a skeleton into one GLB, in the order given. */
export async function pack(inputs: string | readonly string[], given: PackOptions = {}): Promise<PackResult> {
  const options = vetOptions('pack', SHAPE, given);
  const { out = 'packed.glb', keep, additive = true } = options;
  const config = await loadConfig(nodePlatform, options);
  const named = [inputs].flat();
  const sources = [
    ...new Set((await Promise.all((named.length > 0 ? named : ['']).map((input) => discover([input])))).flat()),
  ];
  const onto = options.onto === undefined ? undefined : await oneFile(options.onto);
  await vetModelOutput(out, await filesRead(config, [...sources, onto ?? sources[0]]));
  const { glb: bare, ...packed } = await runAlone('pack', { sources, onto, config, keep, additive }, options);
  const glb = await finishExtras(bare, out, config, options);
  await writeModel(out, glb, onto ?? sources[0]);
  return { verdict: packed.errors.length === 0 ? 'pass' : 'fail', output: out, bytes: glb.length, ...packed };
}
