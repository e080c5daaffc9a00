import { DEGREES, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { bodyOf } from '../rig/body.js';
import { hasHumanBuild } from '../rig/limbs.js';
import { SIDES } from '../rig/roles.js';
import { referenceSegment } from '../rig/segments.js';
import { angleStep } from './joint-angles.js';
import type { SampledClip } from './sampled-clip.js';
import { carried } from './swing-twist.js';

/** Which way is up along the body. */
export interface BodyAxis {
  /** Degrees from the vertical, on every `angleStep` frames. */
  tilts: Float32Array;
  /** The mean direction, as a unit vector in world space. */
  mean: Vector3;
  /** The length of that mean before it was made a unit: 1 if the axis never turns, and less the more it wheels about. */
  steadiness: number;
}

/**
 * A humanoid's axis runs from its feet to its shoulders, or from its hips if that is steeper, so that neither a bow nor
 * a seat on the floor tilts it. It needs no rest pose. Any other body's is the vertical as its hips carry it from rest.
 */
export const bodyAxisOf = lazy((clip: SampledClip): BodyAxis => {
  const step = angleStep(clip);
  const tilts = new Float32Array(Math.ceil(clip.frames / step));
  const [mean, axis] = [new Vector3(), new Vector3()];
  const tiltAt = hasHumanBuild(clip.character) ? humanTilt(clip) : creatureTilt(clip);
  for (let sample = 0; sample < tilts.length; sample++) {
    tilts[sample] = tiltAt(sample * step, axis);
    mean.add(axis.normalize());
  }
  return { tilts, steadiness: mean.length() / tilts.length, mean: mean.normalize() };
});

type TiltReader = (frame: number, axis: Vector3) => number;

const tiltOf = ({ x, y, z }: Vector3): number => Math.atan2(Math.sqrt(x * x + z * z), y) * DEGREES;

function humanTilt({ character, motion }: SampledClip): TiltReader {
  const [shoulders, hips, feet] = (['UpperArm', 'UpperLeg', 'Foot'] as const).map((part) =>
    SIDES.map((side) => motion.path(character.roles.joints.get(`${side}${part}`) as number)),
  );
  const [trunk, point] = [new Vector3(), new Vector3()];
  const toShoulders = (from: Float32Array[], at: number, out: Vector3): Vector3 =>
    out
      .fromArray(shoulders[0], at)
      .add(point.fromArray(shoulders[1], at))
      .sub(point.fromArray(from[0], at))
      .sub(point.fromArray(from[1], at));
  return (frame, axis) =>
    Math.min(tiltOf(toShoulders(feet, frame * 3, axis)), tiltOf(toShoulders(hips, frame * 3, trunk)));
}

function creatureTilt({ character, motion }: SampledClip): TiltReader {
  const { node, up } = referenceSegment(character, bodyOf(character).hips);
  return (frame, axis) => tiltOf(carried(motion.worldAt(frame), node, up, axis));
}
