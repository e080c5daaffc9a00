import { Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { highest } from '../base/series.js';
import { lineage } from '../motion/model.js';
import { bodyOf } from './body.js';
import type { Character } from './character.js';
import { referencePosition } from './reference-pose.js';
import { isHumanoid, type Role, SIDES } from './roles.js';
import { reachOf } from './size.js';

/** A branch with fewer joints than this is an ear or a prop, and no spine. */
const LEAST_SPINE_JOINTS = 4;

/** The hips and the joints that continue them: the spine, or without roles, the hips' largest branch. */
export const trunkOf = lazy((character: Character): number[] => {
  const { rig } = character.model;
  const { hips, drivers } = bodyOf(character);
  const { joints } = character.roles;
  const chest = joints.get('upperChest') ?? joints.get('chest') ?? joints.get('spine');
  if (chest !== undefined) return [hips, chest];
  const branch = highest(
    [...drivers].filter((node) => rig.parents[node] === hips && !/tail|leg|thigh/i.test(rig.names[node])),
    (node) => reachOf(character)[node],
  );
  const carriesMore =
    branch !== undefined &&
    [...drivers].filter((node) => lineage(rig, node).includes(branch)).length >= LEAST_SPINE_JOINTS;
  return hips < 0 ? [] : carriesMore ? [hips, branch] : [hips];
});

/** Where a humanoid faces at rest, and which way is up its spine. Unit vectors in world space. */
export const restAxesOf = lazy((character: Character): { forward?: Vector3; up: Vector3 } => {
  if (!isHumanoid(character.roles)) return { up: new Vector3(0, 1, 0) };
  const at = (role: Role): Vector3 => referencePosition(character, character.roles.joints.get(role) as number);
  const [left, right] = SIDES.map((side) => at(`${side}UpperLeg`).add(at(`${side}UpperArm`)));
  const up = at('leftUpperArm').add(at('rightUpperArm')).sub(at('leftUpperLeg')).sub(at('rightUpperLeg')).normalize();
  return { up, forward: left.sub(right).cross(up).normalize() };
});
