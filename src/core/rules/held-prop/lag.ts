import type { Matrix4, Vector3 } from '../../base/algebra.js';
import { mean } from '../../base/series.js';
import { centreOf, type Holder, type Solid } from '../../measure/carried.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { matrixAt } from '../../motion/kinematics.js';

/** Seconds. */
const LONGEST_DELAY = 0.3;
/** A delay explains a slip if no more than this share of it remains. */
const REMAINING = 0.45;
/** In fewer frames, some delay fits by chance. */
const LEAST_FRAMES = 8;

export interface Lag {
  /** Frames by which the prop is late; under 0 if it is early. */
  delay: number;
  /** Per frame, world units between the holder and where it was that long ago. */
  distances: Float32Array;
}

/** The delay at which a holder keeps still in a prop's space, if it does not at none. */
export function lagOf(
  { motion, frames, fps, stride }: SampledClip,
  prop: Solid,
  holder: Holder,
  least: number,
): Lag | undefined {
  const [path, toProp]: [Vector3[], Matrix4[]] = [[], []];
  for (let frame = 0; frame < frames; frame++) {
    const world = motion.worldAt(frame);
    path.push(centreOf(holder, world));
    toProp.push(matrixAt(world, prop.node).invert());
  }
  const holderAt = (frame: number): Vector3 => {
    const within = Math.min(Math.max(frame, 0), frames - 1);
    return path[Math.floor(within)].clone().lerp(path[Math.ceil(within)], within % 1);
  };
  /** The root mean square step of the grip in a thirtieth of a second, in the prop's units. A slow change of grip adds little. */
  const slip = (delay: number): number => {
    const grips = toProp.flatMap((matrix, frame) =>
      frame - delay < 0 || frame - delay > frames - 1 ? [] : holderAt(frame - delay).applyMatrix4(matrix),
    );
    return Math.sqrt(mean(grips.slice(stride).map((grip, at) => grip.distanceToSquared(grips[at]))));
  };
  const onTime = slip(0);
  // No delay that shows leaves so little.
  if (!(onTime / toProp[0].getMaxScaleOnAxis() > least / 10)) return undefined;
  const step = stride / 2;
  const isTold = (delay: number): boolean =>
    Math.abs(delay) <= LONGEST_DELAY * fps && frames > LEAST_FRAMES + 3 * Math.abs(delay);
  let best = { delay: 0, slip: onTime };
  for (const way of [step, -step]) {
    // The slip falls all the way to the true delay.
    for (let delay = way; isTold(delay); delay += way) {
      const own = slip(delay);
      if (!(own < best.slip)) break;
      best = { delay, slip: own };
    }
  }
  if (!(best.slip < REMAINING * onTime)) return undefined;
  return {
    delay: best.delay,
    distances: Float32Array.from(path, (point, frame) => point.distanceTo(holderAt(frame - best.delay))),
  };
}
