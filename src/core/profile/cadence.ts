import { lazy } from '../base/lazy.js';
import { highest, median } from '../base/series.js';
import { periodOf, sweepOf } from '../measure/oscillation.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import { limbsOf } from '../rig/limbs.js';
import { reachOf } from '../rig/size.js';
import { kindOf } from './kind.js';

/** Degrees. A joint that sweeps less does not carry a stride. */
const LEAST_SWEEP = 10;
/** On a rig with no known legs, a joint that reaches this share of the character's size may be one. */
const LIMB_REACH = 0.15;

/** A gait's cycle, two steps, in seconds: the median over the legs, each read at its highest joint that swings. */
export const cycleOf = lazy((clip: SampledClip): { seconds: number; joint: number } | undefined => {
  const { character } = clip;
  const swings = (node: number): boolean => sweepOf(clip, node).degrees > LEAST_SWEEP;
  const legs = limbsOf(character).flatMap(({ kind, chain }) => (kind === 'leg' ? (chain.find(swings) ?? []) : []));
  const large = (): number[] => bodyOf(character).joints.filter((node) => reachOf(character)[node] > LIMB_REACH);
  const joints =
    legs.length > 0 ? legs : [highest(large(), (node) => sweepOf(clip, node).degrees) ?? -1].filter(swings);
  const periods = joints.flatMap((node) => periodOf(clip, node, kindOf(clip).value === 'loop') ?? []);
  return periods.length > 0 ? { seconds: median(periods), joint: joints[0] } : undefined;
});

/** With fewer keys, even spacing may be an animator's choice. */
const LEAST_BAKED_KEYS = 12;

/** Keys a second, if the clip's busiest track has a key on every frame of some rate, as an exporter bakes it. */
export function bakedRateOf({ motion }: SampledClip): number | undefined {
  const times = highest(motion.clip.tracks, (track) => track.times.length)?.times;
  if (!times || times.length < LEAST_BAKED_KEYS) return undefined;
  const step = (times[times.length - 1] - times[0]) / (times.length - 1);
  const isEven = times.every((time, at) => at === 0 || Math.abs(time - times[at - 1] - step) < 0.1 * step);
  return isEven ? 1 / step : undefined;
}
