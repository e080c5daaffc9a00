import { Vector3 } from '../base/algebra.js';
import { getVector } from '../base/flat.js';
import { lazy } from '../base/lazy.js';
import { between } from '../base/series.js';
import { orientationOf } from '../measure/heading.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import type { Cluster } from '../motion/clusters.js';
import { surfaceOf } from '../motion/surface.js';
import { floorOf } from '../profile/floor.js';
import { bodyOf } from '../rig/body.js';
import { feetOf } from '../rig/feet.js';
import { scaleOf } from '../rig/size.js';
import { bridged, smoothed } from './bridge.js';
import { LEG_SIZE } from './leg-solver.js';
import type { Pairing } from './pairing.js';
import { solesOf } from './soles.js';

/** The share of a leg's length by which a hip stands over its ankle in a body that is surely on its feet, or in the air. */
const TALL = 0.75;

/** Makes the function that gives the world height of the lowest point that could bear weight. A stiff cape cannot. */
function undersideOf(clip: SampledClip): (frame: number) => number {
  const { character, motion } = clip;
  const { clusters } = bodyOf(character);
  if (clusters.length === 0) return (frame) => lowestOf(clip).heights[frame];
  const skinned = clusters.filter(({ part }) => part.skinning);
  const bearing = skinned.some(({ node }) => feetOf(character)[0].nodes.includes(node)) ? skinned : clusters;
  let likely: Cluster | undefined;
  return (frame) => {
    const { value, cluster } = surfaceOf(character.model).poseFrame(motion, frame).least(bearing, likely);
    likely = cluster;
    return value;
  };
}

/** Per frame, 1 if a leg stands under the body. Most frames of most takes are such, and need no skinning. */
export const standsTall = lazy((clip: SampledClip): Uint8Array => {
  const [thigh, shin] = [new Vector3(), new Vector3()];
  const tall = new Uint8Array(clip.frames);
  for (const { bones } of solesOf(clip)) {
    for (let frame = 0; frame < clip.frames; frame++) {
      const length =
        getVector(bones, frame * LEG_SIZE, thigh).length() + getVector(bones, frame * LEG_SIZE + 3, shin).length();
      if (-thigh.y - shin.y > TALL * length) tall[frame] = 1;
    }
  }
  return tall;
});

/** Per frame, how much of the weight is on something other than the feet, such as the back or the knees. */
export const lyingOf = lazy((clip: SampledClip): number[] => {
  const unit = scaleOf(clip.character);
  const underside = undersideOf(clip);
  return Array.from(standsTall(clip), (isTall, frame) => {
    if (isTall) return 0;
    const lowest = underside(frame);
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
  const [own, other, soles] = [undersideOf(source), undersideOf(result), solesOf(result)];
  const known = lyingOf(source).map((lying, frame) => {
    let total = 4 * lying;
    let sum = lying > 0 ? total * (pair.placeHeight(own(frame) - floorOf(source).value) - other(frame)) : 0;
    for (let foot = 0; foot < soles.length; foot++) {
      const clearance = pair.clearance(foot, frame);
      const weight = between(clearance, 0.06 * unit, 0.012 * unit) ** 2;
      total += weight;
      sum += weight * (pair.placeHeight(clearance) - soles[foot].heights[frame]);
    }
    return total > 0.01 ? sum / total : undefined;
  });
  return smoothed(source, bridged(source, known));
}
