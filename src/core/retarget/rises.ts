import { lazy } from '../base/lazy.js';
import { between } from '../base/series.js';
import { orientationOf } from '../measure/heading.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { surfaceOf } from '../motion/surface.js';
import { floorOf } from '../profile/floor.js';
import { bodyOf } from '../rig/body.js';
import { feetOf } from '../rig/feet.js';
import { scaleOf } from '../rig/size.js';
import { bridged, smoothed } from './bridge.js';
import type { Pairing } from './pairing.js';
import { solesOf } from './soles.js';

/** Per frame, the world height of the lowest point that could bear weight. On a skinned body, a stiff cape cannot. */
const undersideOf = lazy((clip: SampledClip): Float32Array => {
  const { character, motion, frames } = clip;
  const { clusters } = bodyOf(character);
  const skinned = clusters.filter(({ part }) => part.skinning);
  const isSkinned = skinned.some(({ node }) => feetOf(character)[0].nodes.includes(node));
  if (!isSkinned || skinned.length === clusters.length) return lowestOf(clip).heights;
  return new Float32Array(frames).map(
    (_, frame) => surfaceOf(character.model).poseFrame(motion, frame).least(skinned).value,
  );
});

/** Per frame, how much of the weight is on something other than the feet, such as the back or the knees. */
export const lyingOf = lazy((clip: SampledClip): number[] => {
  const unit = scaleOf(clip.character);
  return Array.from(undersideOf(clip), (lowest, frame) => {
    const belowFeet = Math.min(...solesOf(clip).map(({ heights }) => heights[frame])) - lowest;
    const offFeet = Math.max(
      between(belowFeet, 0.02 * unit, 0.08 * unit),
      between(orientationOf(clip).uprightness[frame], 0.4, 0.15),
    );
    return between(lowest - floorOf(clip).value, 0.1 * unit, 0) * offFeet;
  });
});

/** Per frame, the rise that puts what the source rests on at the source's own height: its feet, or its back. */
export function bodyRises(pair: Pairing): number[] {
  const { source, result } = pair;
  const unit = scaleOf(source.character);
  const known = lyingOf(source).map((lying, frame) => {
    const supports = [
      ...solesOf(result).map(({ heights }, foot) => ({
        weight: between(pair.clearance(foot, frame), 0.06 * unit, 0.012 * unit) ** 2,
        rise: pair.placeHeight(pair.clearance(foot, frame)) - heights[frame],
      })),
      {
        weight: 4 * lying,
        rise: pair.placeHeight(undersideOf(source)[frame] - floorOf(source).value) - undersideOf(result)[frame],
      },
    ];
    const total = supports.reduce((sum, { weight }) => sum + weight, 0);
    return total > 0.01 ? supports.reduce((sum, { weight, rise }) => sum + weight * rise, 0) / total : undefined;
  });
  return smoothed(source, bridged(source, known));
}
