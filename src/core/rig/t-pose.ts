import { DEGREES, Euler, Quaternion, Vector3 } from '../base/algebra.js';
import { bestFitRotation } from '../base/best-fit.js';
import { lazy } from '../base/lazy.js';
import { highest } from '../base/series.js';
import { positionAt, rotationAt } from '../motion/kinematics.js';
import { lineage } from '../motion/model.js';
import { Motion } from '../motion/motion.js';
import type { Humanoid } from './humanoid.js';
import { FINGERS, type Role, SIDES, type Side } from './roles.js';

/**
 * A rig brought into the one pose that all rigs share: upright, facing +Z, legs straight down, arms straight out,
 * palms down, elbows ready to bend forward. A joint's rotation away from it means the same on any rig.
 */
export interface TPose {
  /** Per node, its world rotation in that pose. */
  rotations: Quaternion[];
  /** Degrees from +Z that the rig itself faces. */
  facing: number;
  /** Degrees by which each role had to turn against its parent to get there. */
  corrections: Map<Role, number>;
}

const UP = new Vector3(0, 1, 0);
const FORWARD = new Vector3(0, 0, 1);

/** The 24 ways to lay a joint's axes along the world's, with repeats. */
const SQUARE_ROTATIONS = Array.from({ length: 64 }, (_, at) =>
  new Quaternion().setFromEuler(
    new Euler(...([at & 3, (at >> 2) & 3, at >> 4].map((turns) => (turns * Math.PI) / 2) as [number, number, number])),
  ),
);

/** `turn`, then the shortest swing that lays `bone` along `goal`. */
function swung(turn: Quaternion, bone: Vector3 | undefined, goal: Vector3): Quaternion {
  return bone ? new Quaternion().setFromUnitVectors(bone.clone().applyQuaternion(turn), goal).multiply(turn) : turn;
}

function bodyTurn(humanoid: Humanoid): { turn: Quaternion; facing: number } {
  const bearing = Math.atan2(-humanoid.left.z, humanoid.left.x) * DEGREES;
  const square = Math.round(bearing / 90) * 90;
  // A stride turns the hips a little, and that is no reason to turn the result.
  const facing = humanoid.isPosed || Math.abs(bearing - square) < 3 ? square : bearing;
  // Every spine leans a little, so a rig that stands is taken to stand straight.
  if (humanoid.up.y > 0.9)
    return { facing, turn: new Quaternion().setFromAxisAngle(UP, -(humanoid.isPosed ? bearing : facing) / DEGREES) };
  return {
    facing: 0,
    turn: bestFitRotation([
      { from: humanoid.left, to: new Vector3(1, 0, 0), weight: 1 },
      { from: humanoid.up, to: UP, weight: 1 },
    ]),
  };
}

/** Each limb role's world-space turn, given the turn that it inherits from the joint above. */
function limbRules(humanoid: Humanoid, side: Side, body: Quaternion): [Role, (inherited: Quaternion) => Quaternion][] {
  const out = new Vector3(side === 'left' ? 1 : -1, 0, 0);
  const down = UP.clone().negate();
  const upper =
    (bone: Vector3 | undefined, next: Vector3 | undefined, goal: Vector3, bendsTo: Vector3) =>
    (inherited: Quaternion): Quaternion => {
      // A clear bend shows the hinge, and so the limb's roll. A straight limb keeps the roll that it has.
      const isBent = bone && next && bone.angleTo(next) * DEGREES > (humanoid.isPosed ? 12 : 25);
      return isBent
        ? bestFitRotation([
            { from: bone, to: goal, weight: 1 },
            { from: next.clone().projectOnPlane(bone), to: bendsTo, weight: 1 },
          ])
        : swung(inherited, bone, goal);
    };
  const [upperArm, forearm] = [
    humanoid.bone(`${side}UpperArm`, `${side}LowerArm`),
    humanoid.bone(`${side}LowerArm`, `${side}Hand`),
  ];
  const [thigh, shin] = [
    humanoid.bone(`${side}UpperLeg`, `${side}LowerLeg`),
    humanoid.bone(`${side}LowerLeg`, `${side}Foot`),
  ];

  const hand = (inherited: Quaternion): Quaternion => {
    const along = humanoid.bone(`${side}Hand`, `${side}MiddleProximal`);
    const knuckles =
      humanoid.bone(`${side}LittleProximal`, `${side}IndexProximal`) ??
      humanoid.bone(`${side}RingProximal`, `${side}IndexProximal`);
    return along && knuckles
      ? bestFitRotation([
          { from: along, to: out, weight: 1 },
          { from: knuckles.projectOnPlane(along), to: FORWARD, weight: 1 },
        ])
      : inherited;
  };
  const foot = (inherited: Quaternion): Quaternion => {
    const flat = humanoid.standsFlat ? body : (humanoid.isPosed && flatInClip(humanoid, side)) || inherited;
    const toes = humanoid.bone(`${side}Foot`, `${side}Toes`)?.applyQuaternion(flat);
    return toes && Math.hypot(toes.x, toes.z) > 0.3
      ? new Quaternion().setFromAxisAngle(UP, -Math.atan2(toes.x, toes.z)).multiply(flat)
      : flat;
  };
  const fingers = FINGERS.flatMap((parts, finger) =>
    parts
      .slice(0, 2)
      .map((part, k): [Role, (inherited: Quaternion) => Quaternion] => [
        `${side}${part}`,
        (inherited) =>
          swung(
            inherited,
            humanoid.bone(`${side}${part}`, `${side}${parts[k + 1]}`),
            finger === 0 ? out.clone().add(FORWARD).setY(-0.4).normalize() : out,
          ),
      ]),
  );
  return [
    [`${side}UpperArm`, upper(upperArm, forearm, out, FORWARD)],
    [`${side}LowerArm`, (inherited) => swung(inherited, forearm, out)],
    [`${side}Hand`, hand],
    [`${side}UpperLeg`, upper(thigh, shin, down, FORWARD.clone().negate())],
    [`${side}LowerLeg`, (inherited) => swung(inherited, shin, down)],
    [`${side}Foot`, foot],
    ...fingers,
  ];
}

/** The turn from the humanoid's foot to the same foot where it lies flattest in its file’s first clip: with ankle and toes both lowest. */
function flatInClip(humanoid: Humanoid, side: Side): Quaternion | undefined {
  const { model } = humanoid.character;
  const [ankle, toes] = [humanoid.node(`${side}Foot`), humanoid.node(`${side}Toes`)];
  if (ankle === undefined || toes === undefined || model.clips.length === 0) return undefined;
  const motion = new Motion(model, model.clips[0]);
  const frame =
    highest(motion.timeline.times.keys(), (at) => -motion.path(ankle)[at * 3 + 1] - motion.path(toes)[at * 3 + 1]) ?? 0;
  const world = motion.worldAt(frame);
  const slope = positionAt(world, toes).sub(positionAt(world, ankle)).normalize().y;
  return slope < 0 && slope > -0.8
    ? rotationAt(world, ankle).multiply(humanoid.pose.rotation(ankle).invert())
    : undefined;
}

export const toTPose = lazy((humanoid: Humanoid): TPose => {
  const { rig } = humanoid.character.model;
  const { joints, restCorrections } = humanoid.character.roles;
  const { turn: body, facing } = bodyTurn(humanoid);
  const rules = new Map(SIDES.flatMap((side) => limbRules(humanoid, side, body)));
  const roleOf = new Map([...joints].map(([role, node]) => [node, role]));
  const line = lineage(rig, humanoid.node('head') ?? -1);
  const trunk = line.slice(0, line.indexOf(humanoid.node('hips') ?? -1) + 1);

  const turns: Quaternion[] = [];
  const corrections = new Map<Role, number>();
  for (let node = 0; node < rig.parents.length; node++) {
    const role = roleOf.get(node);
    const inherited = turns[rig.parents[node]] ?? body;
    turns[node] = (role && rules.get(role)?.(inherited)) ?? inherited;
    if (humanoid.isPosed && trunk.includes(node)) {
      // Nothing else shows how a posed trunk stands when straight, but nearly all rigs lay its axes square.
      const now = inherited.clone().multiply(humanoid.pose.rotation(node));
      const square = highest(SQUARE_ROTATIONS, (candidate) => -candidate.angleTo(now)) as Quaternion;
      if (square.angleTo(now) * DEGREES < 30)
        turns[node] = square.clone().multiply(humanoid.pose.rotation(node).invert());
    }
    if (role) corrections.set(role, turns[node].angleTo(inherited) * DEGREES);
  }

  // A rig map's correction turns its joint and all below it: `extras` is that further turn, in world space.
  const extras: Quaternion[] = [];
  const rotations = turns.map((turn, node) => {
    const aligned = (extras[rig.parents[node]] ?? new Quaternion())
      .clone()
      .multiply(turn)
      .multiply(humanoid.pose.rotation(node));
    const corrected = aligned
      .clone()
      .multiply(new Quaternion().fromArray(restCorrections.get(node) ?? [0, 0, 0, 1]).normalize());
    extras[node] = corrected.clone().multiply(turn.clone().multiply(humanoid.pose.rotation(node)).invert());
    return corrected;
  });
  return { rotations, facing, corrections };
});
