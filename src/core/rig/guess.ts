import { Vector3 } from '../base/algebra.js';
import { highest } from '../base/series.js';
import { positionAt } from '../motion/kinematics.js';
import { commonAncestor, lineage, type Rig } from '../motion/model.js';
import { trunkRoles } from './named-roles.js';
import { isControlName, isPropName, isTwistName, plainName, sideOf } from './names.js';
import { ARM, FINGERS, LEG, type Role, SIDES } from './roles.js';

const FINGER_NAMES = [/thumb/, /index|pointer/, /mid/, /ring/, /pinky|little|small/];

/** A skeleton in an upright pose. */
class PosedSkeleton {
  readonly rig: Rig;
  readonly joints: number[];
  readonly #world: Float64Array;

  constructor(rig: Rig, joints: number[], world: Float64Array) {
    this.#world = world;
    this.rig = rig;
    this.joints = joints.filter((joint) => !isControlName(rig.names[joint]) && !isPropName(rig.names[joint]));
  }

  at(node: number): Vector3 {
    return positionAt(this.#world, node);
  }

  under(top: number): number[] {
    return this.joints.filter((joint) => joint !== top && lineage(this.rig, joint).includes(top));
  }

  /** The joints after `from` down to `to`. */
  chain(from: number, to: number): number[] {
    const up = lineage(this.rig, to);
    return up.slice(0, up.indexOf(from)).reverse();
  }

  /**
   * The three joints of a chain that bound its two longest neighbouring bones, with one more on each side where the chain
   * has it: [joint before, hip, knee, ankle, toe], or the like.
   */
  limb(chain: number[], mayStart = (_joint: number): boolean => true): number[] | undefined {
    const joints = chain.filter((joint) => !isTwistName(this.rig.names[joint]));
    const length = (at: number): number => this.at(joints[at]).distanceTo(this.at(joints[at + 1]));
    const start = highest(
      [...joints.slice(2).keys()],
      (at) => Number(mayStart(joints[at])) * length(at) * length(at + 1),
    );
    return start === undefined ? undefined : [joints[start - 1], ...joints.slice(start, start + 4)];
  }
}

/** Humanoid roles from shape alone, helped by names for sides and fingers. Empty if it is no upright biped. */
export function guessHumanoid(rig: Rig, skeleton: number[], world: Float64Array): Map<Role, number> {
  const posed = new PosedSkeleton(rig, skeleton, world);
  const roles = new Map<Role, number>();
  const legs = findLegs(posed);
  const arms = legs && findArms(posed, legs);
  if (!legs || !arms) return roles;

  const chest = commonAncestor(
    rig,
    arms.map((arm) => arm[1]),
  );
  const hips = commonAncestor(rig, [chest, ...legs.map((leg) => leg[1])]);
  const limbs = new Set(arms.flatMap((arm) => [arm[1], ...posed.under(arm[1])]));
  const crown = highest(
    posed.under(chest).filter((joint) => !limbs.has(joint)),
    (joint) => posed.at(joint).y,
  );
  if (hips < 0 || crown === undefined) return roles;
  const rise = posed.at(chest).sub(posed.at(legs[0][1]).lerp(posed.at(legs[1][1]), 0.5));
  if (rise.y < 0.8 * rise.length()) return roles;

  const above = posed.chain(chest, crown);
  const head = above.find((joint) => /head/i.test(rig.names[joint])) ?? above[Math.min(1, above.length - 1)];
  for (const [role, joint] of trunkRoles(rig, { hips, chest, head })) roles.set(role, joint);

  const toLeft = leftward(posed, legs);
  for (const [pair, parts] of [
    [arms, ARM],
    [legs.map((leg) => leg.slice(1)), LEG],
  ] as const) {
    const ordered = pair.toSorted((a, b) => posed.at(b[1]).dot(toLeft) - posed.at(a[1]).dot(toLeft));
    for (const [at, side] of SIDES.entries()) {
      for (const [k, part] of parts.entries())
        if (ordered[at][k] !== undefined) roles.set(`${side}${part}`, ordered[at][k]);
    }
  }
  for (const side of SIDES) {
    const inHand = posed.under(roles.get(`${side}Hand`) as number);
    for (const [finger, parts] of FINGERS.entries()) {
      const named = inHand.filter((joint) =>
        FINGER_NAMES[finger].test(plainName(rig.names[joint]).replace(/finger/, '')),
      );
      const bones = named.filter((joint) => finger === 0 || !/metacarpal|palm/i.test(rig.names[joint]));
      for (const [k, part] of parts.entries()) if (bones[k] !== undefined) roles.set(`${side}${part}`, bones[k]);
    }
  }
  return roles;
}

/** Exactly two chains that reach the ground, each as [joint before, hip, knee, ankle, toe]. */
function findLegs(posed: PosedSkeleton): number[][] | undefined {
  const { rig, joints } = posed;
  const heights = joints.map((joint) => posed.at(joint).y);
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  const feet = joints.filter((joint, at) => heights[at] < low + 0.15 * (high - low) && !/tail/i.test(rig.names[joint]));
  const legs = new Map<number, number[]>();
  for (const foot of feet) {
    const up = lineage(rig, foot);
    const top = up.findLastIndex((joint) => posed.at(joint).y > low + 0.25 * (high - low));
    const leg = posed.limb(
      up
        .slice(0, top + 1)
        .reverse()
        .filter((joint) => posed.under(joint).length < joints.length / 3),
    );
    if (leg && leg.length > (legs.get(leg[1])?.length ?? 0)) legs.set(leg[1], leg);
  }
  return legs.size === 2 ? [...legs.values()] : undefined;
}

/** The chains that reach furthest to each side, each as [shoulder, upper arm, elbow, wrist]. */
function findArms(posed: PosedSkeleton, legs: number[][]): number[][] | undefined {
  const across = posed.at(legs[0][1]).sub(posed.at(legs[1][1]));
  const inLegs = new Set(legs.flatMap((leg) => [leg[1], ...posed.under(leg[1])]));
  const others = posed.joints.filter((joint) => !inLegs.has(joint));
  const tips = [1, -1].map((sign) => highest(others, (joint) => sign * posed.at(joint).dot(across)) ?? -1);
  const chest = commonAncestor(posed.rig, tips);
  if (chest < 0) return undefined;
  const arms = tips.flatMap((tip) => {
    // A hanging arm is widest at the elbow, so the chain goes on to its furthest end.
    const end = highest(posed.under(tip), (joint) => posed.at(joint).distanceTo(posed.at(tip))) ?? tip;
    // A collarbone can be as long as a forearm, but it starts beside the spine.
    const sideways = (joint: number): number => Math.abs(posed.at(joint).sub(posed.at(chest)).dot(across));
    const arm = posed.limb(posed.chain(chest, end), (joint) => sideways(joint) > 0.12 * sideways(tip));
    return arm ? [arm.slice(0, 4)] : [];
  });
  return arms.length === 2 ? arms : undefined;
}

/** The character's left: by the legs' names, else by where the toes point, else as glTF expects, facing +Z. */
function leftward(posed: PosedSkeleton, legs: number[][]): Vector3 {
  const [first, second] = legs;
  const side = sideOf(posed.rig.names[first[1]]);
  if (side)
    return posed
      .at(first[1])
      .sub(posed.at(second[1]))
      .multiplyScalar(side === 'left' ? 1 : -1);
  const forward = new Vector3();
  for (const leg of legs) if (leg[4] !== undefined) forward.add(posed.at(leg[4])).sub(posed.at(leg[3]));
  return forward.setY(0).lengthSq() > 0 ? new Vector3(0, 1, 0).cross(forward) : new Vector3(1, 0, 0);
}
