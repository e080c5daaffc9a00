import { DEGREES, type Vector3 } from '../base/algebra.js';
import { positionAt } from '../motion/kinematics.js';
import { LIMB_SEGMENTS, type Role } from './roles.js';

/** Where a humanoid's joints are in one pose, and how its trunk stands. Vectors are in world space. */
export class BodyFrame {
  readonly #joints: Map<Role, number>;
  readonly #world: Float64Array;
  /** Unit vectors: from the right hip to the left, the same across the shoulders, and from between the hips to between the shoulders. */
  readonly hipLine: Vector3;
  readonly shoulderLine: Vector3;
  readonly up: Vector3;

  constructor(joints: Map<Role, number>, world: Float64Array) {
    this.#joints = joints;
    this.#world = world;
    this.hipLine = this.bone('rightUpperLeg', 'leftUpperLeg');
    this.shoulderLine = this.bone('rightUpperArm', 'leftUpperArm');
    this.up = this.at('leftUpperArm')
      .add(this.at('rightUpperArm'))
      .sub(this.at('leftUpperLeg'))
      .sub(this.at('rightUpperLeg'))
      .normalize();
  }

  at(role: Role): Vector3 {
    return positionAt(this.#world, this.#joints.get(role) as number);
  }

  /** The unit vector from one joint to another. */
  bone(from: Role, to: Role): Vector3 {
    return this.at(to).sub(this.at(from)).normalize();
  }

  get left(): Vector3 {
    return this.hipLine.clone().add(this.shoulderLine).normalize();
  }

  /** The most degrees by which a limb bone differs from its twin's mirror image. */
  get asymmetry(): number {
    const { left } = this;
    const angles = LIMB_SEGMENTS.map(([from, to]) =>
      this.bone(`left${from}`, `left${to}`)
        .reflect(left)
        .angleTo(this.bone(`right${from}`, `right${to}`)),
    );
    return Math.max(...angles) * DEGREES;
  }

  /** From hip to ankle or from shoulder to wrist, as a unit vector for both sides together. */
  limbs(from: 'UpperLeg' | 'UpperArm', to: 'Foot' | 'Hand'): Vector3 {
    return this.bone(`left${from}`, `left${to}`)
      .add(this.bone(`right${from}`, `right${to}`))
      .multiplyScalar(0.5);
  }
}

/** Whether a pose could be a body's: legs on the other side of the hips from the trunk, and a left and a right. */
export function isBody(body: BodyFrame): boolean {
  return (
    body.limbs('UpperLeg', 'Foot').dot(body.up) < -0.3 &&
    body.hipLine.dot(body.shoulderLine) > 0.5 &&
    Math.abs(body.hipLine.dot(body.up)) < 0.5
  );
}
