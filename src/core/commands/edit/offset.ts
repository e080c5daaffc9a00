import { MotionQcError } from '../../base/errors.js';
import { nearestOf } from '../../base/json.js';
import { listed } from '../../base/text.js';
import { offsetJoint } from '../../edit/offset.js';
import type { Clip } from '../../formats/clip.js';
import { kindOf } from '../../profile/kind.js';
import type { Character } from '../../rig/character.js';
import { jointsCalled } from '../../rig/find-joints.js';
import type { Draft } from './draft.js';
import type { EditPlan } from './plan.js';

/** Refuses an offset that names no joint of the characters that are edited. */
export function requireJoints(drafts: Draft[], plan: EditPlan): void {
  const characters = [...new Set(drafts.flatMap((draft) => draft.characters))];
  for (const [name] of plan.offset) {
    if (characters.some((character) => jointsCalled(character, name).length > 0)) continue;
    const choices = characters.flatMap(({ roles, model: { rig } }) => [
      ...roles.joints.keys(),
      ...rig.joints.map((joint) => rig.names[joint]),
    ]);
    throw new MotionQcError(
      'USAGE',
      `--offset names "${name}", which is no role or joint of this rig.`,
      `Give a role, such as "head" or "upperArm", or a joint’s name.${nearestOf(name, choices)}`,
    );
  }
}

export function offsetKeys(characters: Character[], given: Clip, plan: EditPlan): Clip {
  let keys = given;
  for (const [name, degrees] of plan.offset)
    for (const character of characters)
      for (const joint of jointsCalled(character, name)) keys = offsetJoint(character, keys, joint, degrees);
  return keys;
}

export function offset(draft: Draft, plan: EditPlan): void {
  if (plan.offset.length === 0) return;
  if (kindOf(draft.clip).value === 'additive') {
    draft.note('not offset: it is additive, and the clip under it has the offset');
    return;
  }
  draft.update(offsetKeys(draft.characters, draft.keys, plan));
  for (const [name, degrees] of plan.offset) {
    const joints = draft.characters.flatMap((own) => jointsCalled(own, name).map((at) => own.model.rig.names[at]));
    const angles = ['bend', 'twist', 'side'].flatMap((axis, at) => (degrees[at] ? `${axis} ${degrees[at]}°` : []));
    if (joints.length > 0) draft.note(`offset ${listed(joints)}: ${angles.join(', ') || 'no turn'}`);
  }
}
