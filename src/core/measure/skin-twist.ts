import { Box3, DEGREES, Quaternion, Vector3 } from '../base/algebra.js';
import { matrixAt, rotationAt } from '../motion/kinematics.js';
import type { SampledClip } from './sampled-clip.js';
import type { Join } from './skin-joins.js';
import { bindPosition, longestSide, skinBonesOf } from './skin-shape.js';
import { boneMatricesAt } from './skin-strain.js';

/** Beyond a bend of this many degrees, twist is ill-defined, and the fold hides it. */
const MOST_SWING = 115;

/** A limb's flesh is centred about half its length from its joint. */
const LEAST_OFFSET = 0.3;

export interface Twist {
  /** The lower of the join's two joints. */
  node: number;
  /** Per frame asked for, degrees that it is rolled about its limb against the other, from the bind pose. */
  angles: number[];
  /** The middle of the join on a frame, in world space. */
  positionAt(frame: number): Vector3;
}

/**
 * How far a join is wrung, by swing-twist decomposition. Skin that two bones share equally keeps cos(twist / 2) of its
 * girth. The limb may run along either bone, as at an ankle, so the greater twist of the two counts.
 * In a straight limb they must agree, or a fold would read as twist.
 */
export function twistOf(clip: SampledClip, join: Join, frames: number[]): Twist {
  const { bones, boxes } = skinBonesOf(clip.character.model);
  const [upper, lower] = join.bones.toSorted((a, b) => bones[a].node - bones[b].node);
  const joint = bindPosition(bones[lower]);
  const box = boxes.get(lower);
  const toFlesh = box?.getCenter(new Vector3()).sub(joint) ?? new Vector3();
  // Flesh that lies around its joint shows no direction.
  const along = box && toFlesh.length() > LEAST_OFFSET * longestSide(box) ? toFlesh : new Vector3();
  const axes = [along, joint.clone().sub(bindPosition(bones[upper]))].map((axis) => axis.normalize());
  const isStraight = axes[0].dot(axes[1]) > Math.SQRT1_2;
  const [turn, own] = [new Quaternion(), new Quaternion()];
  const angles = frames.map((frame) => {
    const matrices = boneMatricesAt(clip, frame);
    const { x, y, z, w } = rotationAt(matrices, upper, turn)
      .invert()
      .multiply(rotationAt(matrices, lower, own));
    const twists = axes.map((axis) => {
      const along = Math.abs(x * axis.x + y * axis.y + z * axis.z);
      const swing = 2 * Math.acos(Math.min(Math.hypot(along, w), 1)) * DEGREES;
      return swing < MOST_SWING ? 2 * Math.atan2(along, Math.abs(w)) * DEGREES : 0;
    });
    return isStraight ? Math.min(...twists) : Math.max(...twists);
  });
  const middle = new Box3().setFromArray(join.box).getCenter(new Vector3());
  return {
    node: bones[lower].node,
    angles,
    positionAt: (frame) => middle.clone().applyMatrix4(matrixAt(boneMatricesAt(clip, frame), lower)),
  };
}
