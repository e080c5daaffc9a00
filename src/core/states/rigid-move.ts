import { type Quaternion, Vector3 } from '../base/algebra.js';
import { movedInWorld, replaceTracks, turnedInWorld } from '../edit/keys.js';
import { looseParts } from '../edit/movers.js';
import type { Clip } from '../formats/clip.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';

/** In world space: a turn about a point, and then a shift. */
export interface RigidMove {
  turn: Quaternion;
  pivot: Vector3;
  offset: Vector3;
}

/** Moves the whole body on each frame, by its hips and the joints that hang beside them. */
export function movedRigidly(clip: SampledClip, moveAt: (frame: number) => RigidMove): Clip {
  const { motion, character } = clip;
  const tracks = [bodyOf(character).hips, ...looseParts(clip)].flatMap((node) => [
    turnedInWorld(motion, node, (frame) => moveAt(frame).turn),
    movedInWorld(motion, node, (frame) => {
      const { turn, pivot, offset } = moveAt(frame);
      const arm = new Vector3().fromArray(motion.path(node), frame * 3).sub(pivot);
      return arm.clone().applyQuaternion(turn).sub(arm).add(offset);
    }),
  ]);
  return replaceTracks(motion.clip, tracks);
}
