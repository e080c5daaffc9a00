import { Vector3 } from '../base/algebra.js';
import type { Character } from './character.js';
import { humanoidOf } from './humanoid.js';
import type { Joint, JointKind } from './joint.js';
import { FINGERS, type LimbPart, type Role, SIDES, type Side } from './roles.js';
import { segmentsOf } from './segments.js';

// Joints whose axes anatomy gives. Their neutral pose is the T-pose.

const [LEFT, UP, FORWARD] = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
const [DOWN, BACK] = [UP, FORWARD].map((axis) => axis.clone().negate());
const outwards = (side: Side): Vector3 => (side === 'left' ? LEFT : LEFT.clone().negate());

/** None if the rig lacks either role. `axes` are the bone, the front and the side. */
function between(
  character: Character,
  kind: JointKind,
  roles: [Role, Role],
  [bone, front, side]: Vector3[],
  bodySide?: Side,
): Joint[] {
  const [above, below] = roles.map((role) => segmentsOf(character).get(role));
  const handedness = bodySide === 'right' ? -1 : 1;
  return above && below && above.node !== below.node
    ? [{ kind, bodySide, above, below, bone, front, side, handedness }]
    : [];
}

function onBothSides(jointsOn: (side: Side) => Joint[]): Joint[] {
  const [left, right] = SIDES.map(jointsOn);
  for (const [at, joint] of left.length === right.length ? left.entries() : [])
    [joint.twin, right[at].twin] = [right[at], joint];
  return [...left, ...right];
}

/** A palm is at least this share as long as a finger's first bone. If it is shorter, that bone is the palm's. */
const SHORTEST_PALM = 0.7;

function hasPalm(character: Character, side: Side): boolean {
  const [wrist, knuckle, middle] = (['Hand', 'IndexProximal', 'IndexIntermediate'] as const).map((part) =>
    humanoidOf(character).at(`${side}${part}`),
  );
  return !wrist || !knuckle || !middle || wrist.distanceTo(knuckle) > SHORTEST_PALM * knuckle.distanceTo(middle);
}

/** Wrists and fingers. A hand shows its own axes, so they hold on any body that has one. */
export function handJoints(character: Character): Joint[] {
  return onBothSides((side) => {
    const palm = [outwards(side), DOWN, FORWARD];
    const joint = (kind: JointKind, from: LimbPart, to: LimbPart, axes = palm): Joint[] =>
      between(character, kind, [`${side}${from}`, `${side}${to}`], axes, side);
    const [thumb, ...fingers] = FINGERS;
    if (!hasPalm(character, side)) return joint('wrist', 'LowerArm', 'Hand');
    const knuckles = fingers.flatMap(([first]) => joint('knuckle', 'Hand', first));
    for (const [at, knuckle] of knuckles.entries()) knuckle.neighbour = knuckles[at - 1];
    const along = outwards(side).clone().add(FORWARD).setY(-0.4).normalize();
    const across = along.clone().cross(UP).normalize();
    return [
      ...joint('wrist', 'LowerArm', 'Hand'),
      ...knuckles,
      ...fingers.flatMap(([first, second]) => joint('finger', first, second)),
      ...joint('thumb', 'Hand', thumb[0], [along, across, along.clone().cross(across)]),
    ];
  });
}

/** A whole humanoid's trunk and limbs, as far as its wrists. */
export function humanJoints(character: Character): Joint[] {
  const chest = (['upperChest', 'chest', 'spine'] as const).find((role) => character.roles.joints.has(role)) ?? 'hips';
  return [
    ...between(character, 'spine', ['hips', chest], [UP, FORWARD, LEFT]),
    ...between(character, 'neck', [chest, 'head'], [UP, FORWARD, LEFT]),
    ...onBothSides((side) => {
      const out = outwards(side);
      const joint = (kind: JointKind, from: Role, to: LimbPart, axes: Vector3[]): Joint[] =>
        between(character, kind, [from, `${side}${to}`], axes, side);
      return [
        ...joint('collar', chest, 'Shoulder', [out, FORWARD, UP]),
        ...joint('shoulder', chest, 'UpperArm', [out, FORWARD, UP]),
        ...joint('elbow', `${side}UpperArm`, 'LowerArm', [out, FORWARD, UP]),
        ...joint('hip', 'hips', 'UpperLeg', [DOWN, FORWARD, out]),
        ...joint('knee', `${side}UpperLeg`, 'LowerLeg', [DOWN, BACK, out]),
        ...joint('ankle', `${side}LowerLeg`, 'Foot', [DOWN, FORWARD, out]),
        ...joint('toes', `${side}Foot`, 'Toes', [FORWARD, UP, out]),
      ];
    }),
  ];
}
