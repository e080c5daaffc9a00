import type { Vector3 } from '../base/algebra.js';
import { matrixAt } from '../motion/kinematics.js';
import { lineage } from '../motion/model.js';
import type { PoseEditor } from '../motion/pose-editor.js';
import type { Humanoid } from './humanoid.js';
import { type Role, SIDES } from './roles.js';

/** A joint that does not hang where it does on a body, and so has to be moved by hand. */
export interface Carried {
  node: number;
  /** The joint that it would hang on. */
  carrier: number;
  /** Where it belongs in a pose, in world space. */
  place(pose: PoseEditor): Vector3;
}

function carriedBy({ pose: reference }: Humanoid, node: number, carrier: number): Carried {
  const offset = reference.position(node).applyMatrix4(matrixAt(reference.world, carrier).invert());
  return { node, carrier, place: (pose) => offset.clone().applyMatrix4(matrixAt(pose.world, carrier)) };
}

export function carry(pose: PoseEditor, joints: Carried[]): void {
  for (const { node, place } of joints) pose.setPosition(node, place(pose));
}

function hangsFrom(humanoid: Humanoid, role: Role, above: Role): boolean {
  return lineage(humanoid.character.model.rig, humanoid.node(role) ?? -1).includes(humanoid.node(above) ?? -1);
}

/** Feet that hang on the root and not on their legs, as in rigs animated by IK. */
export function looseFeet(humanoid: Humanoid): Carried[] {
  return SIDES.flatMap((side) => {
    const [foot, shin] = [humanoid.node(`${side}Foot`), humanoid.node(`${side}LowerLeg`)];
    if (foot === undefined || shin === undefined || hangsFrom(humanoid, `${side}Foot`, `${side}LowerLeg`)) return [];
    return carriedBy(humanoid, foot, shin);
  });
}

/**
 * Limbs that hang from the wrong part of the trunk: 3ds Max's Biped has thighs on the spine and collar bones on the neck,
 * and some rigs have thighs beside the hips.
 */
export function looseLimbs(humanoid: Humanoid): Carried[] {
  const { parents } = humanoid.character.model.rig;
  const [hips, neck] = [humanoid.node('hips'), humanoid.node('neck')];
  return SIDES.flatMap((side) => {
    const [thigh, collar] = [humanoid.node(`${side}UpperLeg`), humanoid.node(`${side}Shoulder`)];
    const found: Carried[] = [];
    const isOnHips = hangsFrom(humanoid, `${side}UpperLeg`, 'hips') && !hangsFrom(humanoid, `${side}UpperLeg`, 'spine');
    if (thigh !== undefined && hips !== undefined && !isOnHips) found.push(carriedBy(humanoid, thigh, hips));
    if (collar !== undefined && neck !== undefined && parents[collar] === neck && parents[neck] >= 0)
      found.push(carriedBy(humanoid, collar, parents[neck]));
    return found;
  });
}
