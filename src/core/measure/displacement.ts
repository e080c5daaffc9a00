import { lazy } from '../base/lazy.js';
import { bodyOf } from '../rig/body.js';
import type { SampledClip } from './sampled-clip.js';

/** World x and z. */
export type Ground = [x: number, z: number];

export const length2 = ([x, z]: Ground): number => Math.sqrt(x * x + z * z);

/** How far the hips end from where they start. */
export const displacementOf = lazy(({ character, motion, frames }: SampledClip): Ground => {
  const { hips } = bodyOf(character);
  if (hips < 0) return [0, 0];
  const path = motion.path(hips);
  return [path[frames * 3 - 3] - path[0], path[frames * 3 - 1] - path[2]];
});
