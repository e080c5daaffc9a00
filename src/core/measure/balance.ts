import { DEGREES, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { SIDES } from '../rig/roles.js';
import type { SampledClip } from './sampled-clip.js';

/** Seconds over which the body is averaged. Within a stride or a blow, weight may be anywhere. */
const SPAN = 1;

/**
 * Per frame, the degrees by which a humanoid's weight leans out from between its ankles: the lesser lean of its hips and
 * its shoulders, and 0 if they lean opposite ways, as in a bow or a crouch.
 */
export const leansOf = lazy(({ character, motion, frames, fps }: SampledClip): Float32Array => {
  const width = Math.min(Math.round(SPAN * fps), frames);
  const [shoulders, hips, ankles] = (['UpperArm', 'UpperLeg', 'Foot'] as const).map((part) =>
    SIDES.map((side) => motion.path(character.roles.joints.get(`${side}${part}`) as number)),
  );
  const leans = new Float32Array(frames);
  for (let from = 0; from < frames; from += width) {
    const start = Math.min(from, frames - width);
    const middle = (...paths: Float32Array[]): Vector3 => {
      const [sum, point] = [new Vector3(), new Vector3()];
      for (const path of paths) for (let at = start; at < start + width; at++) sum.add(point.fromArray(path, at * 3));
      return sum.divideScalar(paths.length * width);
    };
    const [low, high] = [hips, shoulders].map((paths) => middle(...paths).sub(middle(...ankles)));
    const leanOf = ({ x, y, z }: Vector3): number => Math.atan2(Math.hypot(x, z), y) * DEGREES;
    leans.fill(low.x * high.x + low.z * high.z > 0 ? Math.min(leanOf(low), leanOf(high)) : 0, from, from + width);
  }
  return leans;
});
