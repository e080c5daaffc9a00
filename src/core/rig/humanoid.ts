import { DEGREES, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { PoseEditor } from '../motion/pose-editor.js';
import type { Character } from './character.js';
import { restsOnFloor } from './feet.js';
import { MOST_ASYMMETRY, referenceOf } from './reference-pose.js';
import { LIMB_SEGMENTS, type Role, SIDES } from './roles.js';
import { scaleOf, sizeOf } from './size.js';

/** A humanoid in its reference pose. */
export class Humanoid {
  readonly character: Character;
  readonly pose: PoseEditor;
  /** Unit vectors in world space. */
  readonly left: Vector3;
  readonly up: Vector3;
  /** Whether even that pose is a moment of some animation, as in a posed file with no clip to learn from. */
  readonly isPosed: boolean;
  /** Height of the hip joints above the sole, with straight legs. */
  readonly hipHeight: number;

  constructor(character: Character) {
    const { rig } = character.model;
    this.character = character;
    this.pose = new PoseEditor(rig).load(referenceOf(character).local);

    const across = [this.bone('rightUpperLeg', 'leftUpperLeg'), this.bone('rightUpperArm', 'leftUpperArm')];
    this.left = across
      .reduce((sum: Vector3, side) => sum.add(side ?? new Vector3()), new Vector3(1e-9, 0, 0))
      .normalize();
    const rises = SIDES.map((side) => this.bone(`${side}UpperLeg`, `${side}UpperArm`) ?? new Vector3(0, 1, 0));
    this.up = rises[0].add(rises[1]).projectOnPlane(this.left).normalize();
    this.isPosed = LIMB_SEGMENTS.some(([from, to]) => {
      const [left, right] = SIDES.map((side) => this.bone(`${side}${from}`, `${side}${to}`));
      return left && right && left.reflect(this.left).angleTo(right) * DEGREES > MOST_ASYMMETRY;
    });

    const size = sizeOf(character).value;
    const leg = ['leftUpperLeg', 'leftLowerLeg', 'leftFoot'].map((role) => this.at(role as Role));
    const [hip, knee, ankle] = leg;
    // Where the rig does not show them, an adult's: ankles at 4.5% of the height, and hip joints at 52%.
    const ankleHeight = ankle && this.standsFlat ? ankle.y : 0.045 * size;
    this.hipHeight = hip && knee && ankle ? hip.distanceTo(knee) + knee.distanceTo(ankle) + ankleHeight : 0.52 * size;
  }

  /** The length on this rig of a metre on the reference character, whose hip joints are 0.92 m high. */
  get unit(): number {
    return this.hipHeight / 0.92;
  }

  /** Whether its feet are flat on the floor, so that they show how a sole lies against the foot's joints. */
  get standsFlat(): boolean {
    return !this.isPosed && restsOnFloor(this.character);
  }

  node(role: Role): number | undefined {
    return this.character.roles.joints.get(role);
  }

  at(role: Role): Vector3 | undefined {
    const node = this.node(role);
    return node === undefined ? undefined : this.pose.position(node);
  }

  /** The unit vector from one joint to another, if both exist and are apart. */
  bone(from: Role, to: Role): Vector3 | undefined {
    const [start, end] = [this.at(from), this.at(to)];
    return start && end && start.distanceTo(end) > 0 ? end.sub(start).normalize() : undefined;
  }
}

export const humanoidOf = lazy((character: Character): Humanoid => new Humanoid(character));

/** Whether legs, against the rest of the body and against each other, are within a fifth on the two rigs. */
export function alikeInProportion(source: Humanoid, target: Humanoid): boolean {
  const shares = (humanoid: Humanoid): number[] => [
    humanoid.hipHeight / scaleOf(humanoid.character),
    (humanoid.at('leftUpperLeg')?.distanceTo(humanoid.at('leftLowerLeg') ?? new Vector3()) ?? 0) / humanoid.hipHeight,
  ];
  return shares(source).every((share, at) => Math.abs(Math.log(share / shares(target)[at])) < 0.2);
}
