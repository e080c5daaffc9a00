import { lazy } from '../base/lazy.js';
import { between, highest } from '../base/series.js';
import { lineage } from '../motion/model.js';
import type { Humanoid } from './humanoid.js';
import { isPropName, sideOf, withoutNamespace, words } from './names.js';
import { type LimbPart, SIDES, type Side } from './roles.js';

/** A bone that belongs with a limb and does not hang on it, so that it stays behind unless it is keyed. */
export interface Helper {
  node: number;
  /** An IK goal stands for a hand or foot, a pole aims a knee or elbow, and a weapon bone is held. */
  kind: 'goal' | 'pole' | 'weapon';
  /** The joint that it goes with. A weapon has none if nothing but a clip can say which hand holds it. */
  carrier?: number;
  /** Whether the reference pose shows its place against that joint. If not, it was left at the origin or elsewhere. */
  isPlaced: boolean;
}

// Lengths are metres at the reference height.
/** From a hand or foot: a control that lies on it, and one that is placed against it, such as a heel's. */
const [COINCIDENT, BESIDE] = [0.05, 0.3];
/** From a wrist, within which a thing is in the hand, and beyond which it is not. */
const [IN_HAND, OUT_OF_HAND] = [0.2, 0.4];

const IK = /(?<![a-zA-Z])[iI][kK]|(?<![A-Z])IK|Ik(?![a-z])/;
const CONTROL = /\b(ctrl|ctl|control|goal|effector|target)/;
/** A rig's own machinery, and what is worn. */
const NO_HELPER = /\b(mch|org|fk|root|parent|holster|sheath|scabbard|quiver|back|belt)\b/;

/** From 1 to 0, how surely a thing at this distance from a wrist is held. */
export const heldAt = ({ unit }: Humanoid, distance: number): number =>
  between(distance, OUT_OF_HAND * unit, IN_HAND * unit);

function helperAt(humanoid: Humanoid, node: number): Helper | undefined {
  const { pose, unit } = humanoid;
  const name = withoutNamespace(pose.rig.names[node]);
  const [said, side] = [words(name.replace(IK, ' ik ')).join(' '), sideOf(name)];
  if (NO_HELPER.test(said)) return undefined;
  const distance = (joint = -1): number =>
    joint < 0 ? Infinity : pose.position(joint).distanceTo(pose.position(node)) / unit;
  const nearest = (...parts: LimbPart[]): number | undefined => {
    const sides: readonly Side[] = side ? [side] : SIDES;
    const joints = sides.flatMap((own) => parts.flatMap((part) => humanoid.node(`${own}${part}`) ?? []));
    return highest(joints, (joint) => -distance(joint));
  };

  const isControl = IK.test(name) || CONTROL.test(said);
  if (side && (/pol[el]/.test(said) || (isControl && /knee|elbow/.test(said)))) {
    const bend = nearest('LowerArm', 'LowerLeg');
    const isArm = /arm|elbow/.test(said) || (!/leg|knee/.test(said) && bend === nearest('LowerArm'));
    return { node, kind: 'pole', carrier: nearest(isArm ? 'UpperArm' : 'UpperLeg'), isPlaced: true };
  }
  if (isControl) {
    const part = /hand|wrist/.test(said) ? 'Hand' : /foot|ankle|heel|toe/.test(said) ? 'Foot' : undefined;
    const carrier = side && part ? nearest(part) : nearest('Hand', 'Foot');
    const isPlaced = distance(carrier) < (side && part ? BESIDE : COINCIDENT);
    if (
      isPlaced ||
      (side && /^(ik (hand|foot)|(hand|foot) ik)$/.test(said.replace(/ ?\b(l|r|left|right)\b/, '').trim()))
    )
      return { node, kind: 'goal', carrier, isPlaced };
  }
  if (!isPropName(name)) return undefined;
  const [hand, above] = [nearest('Hand'), lineage(pose.rig, node)];
  const hangsOn = (...joints: (number | undefined)[]): boolean => joints.some((joint) => above.includes(joint ?? -1));
  if (hangsOn(...SIDES.flatMap((own) => [humanoid.node(`${own}Hand`), humanoid.node(`${own}UpperLeg`)])))
    return undefined;
  // A mesh that lies near a hand at rest may be scenery, but a bone is there on purpose.
  const isBone = pose.rig.joints.includes(node) && humanoid.character.model.skins.length > 0;
  const isPlaced = isBone && distance(hand) < IN_HAND;
  const isSided = isBone && side !== undefined && !hangsOn(humanoid.node('hips'));
  return { node, kind: 'weapon', carrier: isPlaced || isSided ? hand : undefined, isPlaced };
}

/** By their names and their places in the reference pose. Parents come first. */
export const helpersOf = lazy((humanoid: Humanoid): Helper[] => {
  const { roles, model } = humanoid.character;
  const ofBody = new Set(
    [...roles.joints.values(), ...roles.twists.keys()].flatMap((node) => lineage(model.rig, node)),
  );
  const helpers: Helper[] = [];
  for (const node of model.rig.names.keys()) {
    const helper = ofBody.has(node) ? undefined : helperAt(humanoid, node);
    if (!helper) continue;
    const above = lineage(model.rig, node);
    const ridesAlong =
      above.includes(helper.carrier ?? -1) ||
      (helper.kind === 'weapon' && helpers.some((other) => above.includes(other.node)));
    if (!ridesAlong && (helper.carrier !== undefined || helper.kind === 'weapon')) helpers.push(helper);
  }
  return helpers;
});
