import { highest } from '../base/series.js';
import { parentScale } from '../motion/kinematics.js';
import { commonAncestor, lineage, POSE, type Rig } from '../motion/model.js';
import { type BodyPart, type JointName, jointNamesOf } from './joint-name.js';
import { isTwistName, plainName } from './names.js';
import { FINGERS, type Role, SIDES, type Side } from './roles.js';

// Humanoid roles from the words in joint names, confirmed by the hierarchy. No pose is read, only the lengths of bones.

const LIMBS = {
  arm: { upper: 'upperArm', lower: 'lowerArm', end: 'hand', roles: ['UpperArm', 'LowerArm', 'Hand'] },
  leg: { upper: 'upperLeg', lower: 'lowerLeg', end: 'foot', roles: ['UpperLeg', 'LowerLeg', 'Foot'] },
} as const;
const FINGER_PARTS: BodyPart[] = ['thumb', 'index', 'middle', 'ring', 'little'];
/** The two sides of a body have bones of one length, to within this ratio. */
const MOST_UNEVEN = 1.3;

type Limb = [upper: number, lower: number, end?: number];

class NamedSkeleton {
  readonly rig: Rig;
  readonly names: JointName[];
  /** Deforming joints come first, so that of a rig's several copies of one limb the one that shows is taken. */
  readonly joints: number[];

  constructor(rig: Rig, skeleton: number[], deforming: Set<number>) {
    this.rig = rig;
    this.names = jointNamesOf(rig);
    const usable = skeleton.filter((joint) => !this.names[joint].isTool || deforming.has(joint));
    const shows = (joint: number): number => Number(deforming.has(joint));
    this.joints = usable.toSorted((a, b) => shows(b) - shows(a));
  }

  isUnder(joint: number, top: number): boolean {
    return joint !== top && lineage(this.rig, joint).includes(top);
  }

  /** A joint with no side in its name has that of the nearest joint above that has one. */
  sideOf(joint: number): Side | undefined {
    return lineage(this.rig, joint)
      .map((node) => this.names[node].side)
      .find(Boolean);
  }

  named(part: BodyPart, side?: Side): number[] {
    return this.joints.filter((joint) => {
      const { part: own, isTwist, isEnd } = this.names[joint];
      return own === part && !isTwist && !isEnd && (!side || this.sideOf(joint) === side);
    });
  }

  /** The joints above `joint` that belong to its own side, nearest first, without twist joints. */
  above(joint: number): number[] {
    const side = this.sideOf(joint);
    return lineage(this.rig, joint)
      .slice(1)
      .filter((node) => this.sideOf(node) === side && !this.names[node].isTwist && this.rig.joints.includes(node));
  }

  /** Along the bones from `joint` up to `top`, in world units. */
  length(joint: number, top: number): number {
    const line = lineage(this.rig, joint);
    return line
      .slice(0, line.indexOf(top))
      .reduce(
        (sum, node) =>
          sum + Math.hypot(...this.rig.rest.subarray(node * POSE, node * POSE + 3)) * parentScale(this.rig, node),
        0,
      );
  }

  /** The child at the end of a joint's longest bone. */
  next(joint: number): number | undefined {
    const children = this.joints.filter((node) => this.rig.parents[node] === joint && !this.names[node].isTwist);
    return highest(children, (child) => this.length(child, joint));
  }
}

/** Of a run of joints with one name, such as a forearm in two segments, the first. */
function topmost(skeleton: NamedSkeleton, joint: number): number {
  return skeleton.above(joint).findLast((node) => skeleton.names[node].part === skeleton.names[joint].part) ?? joint;
}

function findLimb(skeleton: NamedSkeleton, kind: 'arm' | 'leg', side: Side): Limb | undefined {
  const words = LIMBS[kind];
  const ends = skeleton.named(words.end, side).map((joint) => topmost(skeleton, joint));
  const [namedLower] = skeleton.named(words.lower, side).filter((joint) => skeleton.above(joint).length > 0);
  const [namedUpper] = skeleton.named(words.upper, side);
  const ownEnd = ends.find((joint) => skeleton.above(joint).length >= 2);
  if (ownEnd !== undefined) {
    const chain = skeleton.above(ownEnd);
    // Unnamed, the elbow or knee is the joint that splits the two longest bones.
    const span = (at: number): number =>
      skeleton.length(chain[at - 1] ?? ownEnd, chain[at]) * skeleton.length(chain[at], chain[at + 1]);
    const lower =
      chain.findLast((joint) => skeleton.names[joint].part === words.lower) ??
      chain[highest(chain.slice(1).keys(), span) ?? 0];
    const upper =
      chain.findLast((joint) => skeleton.names[joint].part === words.upper) ?? chain[chain.indexOf(lower) + 1];
    return upper !== undefined && skeleton.isUnder(lower, upper) ? [upper, lower, ownEnd] : undefined;
  }
  // The hand or foot hangs elsewhere, as in a rig animated by IK, or the rig has none.
  const [plain] = skeleton.named(kind, side).map((joint) => topmost(skeleton, joint));
  const lower = namedLower === undefined ? skeleton.next(namedUpper ?? plain ?? -1) : topmost(skeleton, namedLower);
  const upper =
    lower === undefined
      ? undefined
      : (skeleton.above(lower).findLast((joint) => joint === namedUpper) ?? skeleton.above(lower)[0]);
  if (lower === undefined || upper === undefined || skeleton.names[lower].isEnd) return undefined;
  const { part = kind } = skeleton.names[lower];
  if (part !== kind && part !== words.lower) return undefined;
  return [upper, lower, ends[0] ?? skeleton.next(lower)];
}

/** Both limbs of a kind, if they are apart and alike. */
function findPair(skeleton: NamedSkeleton, kind: 'arm' | 'leg'): Limb[] | undefined {
  const [left, right] = SIDES.map((side) => findLimb(skeleton, kind, side));
  if (!left || !right || skeleton.isUnder(left[0], right[0]) || skeleton.isUnder(right[0], left[0])) return undefined;
  const ratio = skeleton.length(left[1], left[0]) / skeleton.length(right[1], right[0]);
  return ratio < MOST_UNEVEN && ratio > 1 / MOST_UNEVEN ? [left, right] : undefined;
}

function fingerRoles(skeleton: NamedSkeleton, side: Side, hand: number): [Role, number][] {
  const inHand = (joint: number): boolean => skeleton.isUnder(joint, hand);
  const isPalm = (joint: number): boolean => /metacarpal|palm|inhand/.test(plainName(skeleton.rig.names[joint]));
  const fingers = FINGER_PARTS.map((part, finger) =>
    skeleton
      .named(part)
      .filter((joint) => inHand(joint) && (finger === 0 || !isPalm(joint)))
      .sort((a, b) => a - b),
  );
  // Capture skeletons have a stub or two that stand for the whole hand, and are no fingers.
  if (fingers.flat().length < 3) return [];
  return fingers.flatMap((bones, finger) =>
    bones.slice(0, 3).map((joint, k): [Role, number] => [`${side}${FINGERS[finger][k]}`, joint]),
  );
}

function findTrunk(skeleton: NamedSkeleton, arms: Limb[], legs: Limb[]): [Role, number][] {
  const { rig } = skeleton;
  const chest = commonAncestor(
    rig,
    arms.map(([upper]) => upper),
  );
  const fork = commonAncestor(rig, [chest, ...legs.map(([upper]) => upper)]);
  const hips = rig.joints.includes(fork) ? fork : skeleton.named('hips').find((joint) => !skeleton.names[joint].side);
  const [namedHead] = skeleton
    .named('head')
    .map((joint) => lineage(rig, joint).findLast((node) => skeleton.names[node].part === 'head') ?? joint);
  const head = namedHead ?? skeleton.next(skeleton.named('neck').at(-1) ?? -1);
  return hips === undefined || chest < 0 ? [] : trunkRoles(rig, { hips, chest, head });
}

/** The roles of the spine and neck, from the joints that bound them. */
export function trunkRoles(
  rig: Rig,
  { hips, chest, head }: { hips: number; chest: number; head?: number },
): [Role, number][] {
  const isNeck = (joint: number): boolean => jointNamesOf(rig)[joint].part === 'neck';
  const between = (top: number, joint: number): number[] => {
    const line = lineage(rig, joint);
    return line
      .slice(0, Math.max(line.indexOf(top), 0))
      .filter((node) => rig.joints.includes(node))
      .reverse();
  };
  const spine = between(hips, chest).filter((joint) => !isNeck(joint));
  const toHead = head === undefined ? [] : between(hips, head).slice(0, -1);
  const trunk = {
    hips,
    spine: spine[0],
    chest: spine.length > 1 ? spine[spine.length >> 1] : undefined,
    upperChest: spine.length > 2 ? spine.at(-1) : undefined,
    neck: toHead.find(isNeck) ?? toHead.find((joint) => !spine.includes(joint)),
    head,
  };
  return Object.entries(trunk).filter((entry): entry is [Role, number] => entry[1] !== undefined);
}

/** As many roles as names and hierarchy agree on: all, those of two arms, or none. */
export function rolesByName(rig: Rig, joints: number[], deforming: Set<number>): Map<Role, number> {
  const skeleton = new NamedSkeleton(rig, joints, deforming);
  const [arms, legs] = [findPair(skeleton, 'arm'), findPair(skeleton, 'leg')];
  const roles = new Map<Role, number>(arms && legs ? findTrunk(skeleton, arms, legs) : []);
  for (const [at, side] of arms ? SIDES.entries() : []) {
    for (const [limb, parts] of [
      [arms?.[at], LIMBS.arm.roles],
      [legs?.[at], LIMBS.leg.roles],
    ] as const)
      for (const [k, joint] of limb?.entries() ?? []) if (joint !== undefined) roles.set(`${side}${parts[k]}`, joint);
    const [hand, foot] = [roles.get(`${side}Hand`), roles.get(`${side}Foot`)];
    const above = skeleton.above(roles.get(`${side}UpperArm`) as number);
    const shoulder = above.findLast((joint) => skeleton.names[joint].part === 'shoulder') ?? above[0];
    const toes =
      foot === undefined ? undefined : skeleton.named('toes', side).find((joint) => skeleton.isUnder(joint, foot));
    if (shoulder !== undefined) roles.set(`${side}Shoulder`, shoulder);
    if (toes !== undefined) roles.set(`${side}Toes`, topmost(skeleton, toes));
    for (const [role, joint] of hand === undefined ? [] : fingerRoles(skeleton, side, hand)) roles.set(role, joint);
  }
  return new Set(roles.values()).size === roles.size ? roles : new Map();
}

/** The joints named as twist joints, each with the limb segment that it lies in. */
export function twistsByName(rig: Rig, joints: number[], roles: Map<Role, number>): Map<number, Role> {
  const roleOf = new Map([...roles].map(([role, node]) => [node, role]));
  return new Map(
    joints.flatMap((node): [number, Role][] => {
      const segment = roleOf.get(lineage(rig, node).find((above) => roleOf.has(above)) ?? -1);
      const isTwist = isTwistName(rig.names[node]) && !roleOf.has(node);
      return isTwist && segment && /(Upper|Lower)(Arm|Leg)$/.test(segment) ? [[node, segment]] : [];
    }),
  );
}
