import { declared, type Inference } from '../base/inference.js';
import { lazy } from '../base/lazy.js';
import type { Character, SubjectKind } from '../rig/character.js';
import { feetOf } from '../rig/feet.js';
import { isHumanoid } from '../rig/roles.js';

export const subjectOf = lazy((character: Character): Inference<SubjectKind> => {
  if (character.facts.subject) return declared(character.facts.subject);
  if (isHumanoid(character.roles)) return { value: 'humanoid', evidence: character.roles.evidence };
  const feet = feetOf(character).length;
  if (feet > 0) return { value: feet === 4 ? 'quadruped' : 'creature', evidence: `it stands on ${feet} feet` };
  return { value: character.model.skins.length > 0 ? 'creature' : 'prop', evidence: 'it has no feet', sure: false };
});

/** Whether it is a body that is made to stand or lie on a floor. */
export function hasFloor(character: Character): boolean {
  return ['humanoid', 'quadruped', 'creature'].includes(subjectOf(character).value);
}
