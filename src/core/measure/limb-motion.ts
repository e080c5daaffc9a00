import { DEGREES, Vector3 } from '../base/algebra.js';
import { quaternionAngle } from '../motion/interpolate.js';
import { matrixAt } from '../motion/kinematics.js';
import { lineage, POSE } from '../motion/model.js';
import { humanoidOf } from '../rig/humanoid.js';
import type { Limb } from '../rig/limbs.js';
import { referenceOf } from '../rig/reference-pose.js';
import { angleStep } from './joint-angles.js';
import { sweepOf } from './oscillation.js';
import type { SampledClip } from './sampled-clip.js';
import { carried } from './swing-twist.js';

/** The joints that pose a limb. A hand or foot may follow a control of its own, and so shows nothing of the rest. */
export function bonesOf({ chain, side }: Limb): number[] {
  return side || chain.length > 2 ? chain.slice(0, -1) : chain;
}

/** The most degrees through which one of a limb's bones turns against its parent. */
export function limbSweep(clip: SampledClip, limb: Limb): number {
  return Math.max(...bonesOf(limb).map((node) => sweepOf(clip, node).degrees));
}

/** The most degrees by which one of a limb's bones starts away from the reference pose, or from another. */
export function degreesFromRest(
  { character, motion }: SampledClip,
  limb: Limb,
  rest = referenceOf(character).local,
): number {
  const angles = bonesOf(limb).map((node) => {
    const values = motion.channel(node, 'rotation')?.values;
    const own = values ?? character.model.rig.rest.subarray(node * POSE + 3);
    return quaternionAngle(own, 0, rest, node * POSE + 3) * DEGREES;
  });
  return Math.max(...angles);
}

/**
 * For a humanoid's hand or foot that does not hang on its limb, as with IK controls that deform: on every `angleStep`
 * frames, how far it is from the end of the bone before it, in world units.
 */
export function gapsOf(clip: SampledClip, { chain: [, lower, end], side }: Limb): Float32Array | undefined {
  const { character, motion } = clip;
  if (!side || lineage(character.model.rig, end).includes(lower)) return undefined;
  const { pose } = humanoidOf(character);
  const socket = pose.position(end).applyMatrix4(matrixAt(pose.world, lower).invert());
  const [tip, point] = [new Vector3(), new Vector3()];
  const step = angleStep(clip);
  return new Float32Array(Math.ceil(clip.frames / step)).map((_, sample) =>
    carried(motion.worldAt(sample * step), lower, socket, tip)
      .add(point.fromArray(motion.path(lower), sample * step * 3))
      .distanceTo(point.fromArray(motion.path(end), sample * step * 3)),
  );
}
