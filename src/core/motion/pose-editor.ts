import { Quaternion, type Vector3 } from '../base/algebra.js';
import { forwardKinematics, matrixAt, positionAt, rotationAt } from './kinematics.js';
import { MATRIX, POSE, type Rig } from './model.js';

/** One pose that is edited in world space. Matrices are recomputed when next read. */
export class PoseEditor {
  readonly rig: Rig;
  readonly local: Float64Array;
  readonly #world: Float64Array;
  #stale = true;

  constructor(rig: Rig) {
    this.rig = rig;
    this.local = rig.rest.slice();
    this.#world = new Float64Array(rig.parents.length * MATRIX);
  }

  get world(): Float64Array {
    if (this.#stale) forwardKinematics(this.rig.parents, this.local, this.#world);
    this.#stale = false;
    return this.#world;
  }

  load(pose: ArrayLike<number>): this {
    this.local.set(pose);
    this.#stale = true;
    return this;
  }

  position(node: number): Vector3 {
    return positionAt(this.world, node);
  }

  rotation(node: number): Quaternion {
    return node < 0 ? new Quaternion() : rotationAt(this.world, node);
  }

  setRotation(node: number, world: Quaternion): void {
    this.rotation(this.rig.parents[node])
      .invert()
      .multiply(world)
      .normalize()
      .toArray(this.local, node * POSE + 3);
    this.#stale = true;
  }

  setPosition(node: number, world: Vector3): void {
    const parent = this.rig.parents[node];
    (parent < 0 ? world : world.clone().applyMatrix4(matrixAt(this.world, parent).invert())).toArray(
      this.local,
      node * POSE,
    );
    this.#stale = true;
  }

  /**
   * Two-bone inverse kinematics: moves `ankle` by `offset`, or as far as the leg reaches, and keeps its rotation.
   * The knee stays in its plane; `forward` says where a straight one bends to. `carry` moves an ankle that does not hang
   * on its leg.
   */
  reach([hip, knee, ankle]: number[], offset: Vector3, forward: Vector3, carry?: () => void): void {
    const [top, middle, end] = [hip, knee, ankle].map((node) => this.position(node));
    const foot = this.rotation(ankle);
    const [upper, lower] = [top.distanceTo(middle), middle.distanceTo(end)];
    const axis = end.clone().add(offset).sub(top);
    // A leg that snaps straight pops, so it stops just short, unless it was straighter already.
    const longest = Math.max(0.998 * (upper + lower), top.distanceTo(end));
    const distance = Math.min(Math.max(axis.length(), 1.001 * Math.abs(upper - lower)), longest);
    if (!(upper > 0 && lower > 0 && distance > 0)) return;
    axis.normalize();
    const bend = middle
      .clone()
      .sub(top)
      .projectOnPlane(end.clone().sub(top))
      .addScaledVector(forward, 0.002 * upper)
      .projectOnPlane(axis)
      .normalize();
    const along = (upper ** 2 - lower ** 2 + distance ** 2) / (2 * distance);
    const newMiddle = top
      .clone()
      .addScaledVector(axis, along)
      .addScaledVector(bend, Math.sqrt(Math.max(upper ** 2 - along ** 2, 0)));
    this.#aim(hip, knee, newMiddle);
    carry?.();
    this.#aim(knee, ankle, top.clone().addScaledVector(axis, distance));
    carry?.();
    this.setRotation(ankle, foot);
  }

  #aim(node: number, child: number, target: Vector3): void {
    const origin = this.position(node);
    const swing = new Quaternion().setFromUnitVectors(
      this.position(child).sub(origin).normalize(),
      target.clone().sub(origin).normalize(),
    );
    this.setRotation(node, swing.multiply(this.rotation(node)));
  }
}
