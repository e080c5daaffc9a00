import { DEGREES, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { mean } from '../base/series.js';
import { rotationAt } from '../motion/kinematics.js';
import { bodyOf } from '../rig/body.js';
import { feetOf } from '../rig/feet.js';
import { scaleOf } from '../rig/size.js';
import { orientationOf } from './heading.js';
import type { SampledClip } from './sampled-clip.js';

/** Degrees. Hips swing nearly this far between two frames of a run, so a loop that lacks its last may end so far round. */
const LEAST_TURN = 10;
/** A turn of which this share is made within one step is a jump. */
const AT_ONCE = 0.5;
/** The share of the turn by which the feet may end otherwise turned than the trunk. */
const TOGETHER = 0.5;
/** Metres at the reference height by which a foot that steps moves against the hips. */
const LEAST_STEP = 0.05;

const UP = new Vector3(0, 1, 0);

/**
 * Degrees about the vertical by which the whole body, feet and all, turns in the course of a clip. 0 if it only twists
 * over its feet, jumps round, or ends nearly as it faces at the start.
 */
export const wholeTurnOf = lazy((clip: SampledClip): number => {
  const { character, motion, frames, stride } = clip;
  const { heading } = orientationOf(clip);
  const degrees = heading[frames - 1];
  const isSudden = (value: number, frame: number): boolean =>
    Math.abs(value - heading[Math.max(frame - stride, 0)]) > AT_ONCE * Math.abs(degrees);
  if (!(Math.abs(degrees) >= LEAST_TURN) || heading.some(isSudden)) return 0;
  const misses = feetOf(character).map(({ joint }) => {
    const { y, w } = rotationAt(motion.worldAt(frames - 1), joint).multiply(
      rotationAt(motion.worldAt(0), joint).invert(),
    );
    const miss = 2 * Math.atan2(y, w) - degrees / DEGREES;
    return Math.abs(Math.atan2(Math.sin(miss), Math.cos(miss))) * DEGREES;
  });
  return misses.length > 0 && mean(misses) > TOGETHER * Math.abs(degrees) ? 0 : degrees;
});

/** Whether the whole body turns by stepping, and does not just spin with its feet where they were under it. */
export function stepsRound(clip: SampledClip): boolean {
  if (wholeTurnOf(clip) === 0) return false;
  const { character, motion } = clip;
  const hips = motion.path(bodyOf(character).hips);
  return feetOf(character).some(({ joint }) => {
    const places = Array.from(orientationOf(clip).heading, (degrees, frame) =>
      new Vector3()
        .fromArray(motion.path(joint), frame * 3)
        .sub(new Vector3().fromArray(hips, frame * 3))
        .applyAxisAngle(UP, -degrees / DEGREES),
    );
    return places.some((place) => place.distanceTo(places[0]) > LEAST_STEP * scaleOf(character));
  });
}
