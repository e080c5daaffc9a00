import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { humanoidOf } from '../rig/humanoid.js';
import { CRITICAL_ROLES, type Role } from '../rig/roles.js';
import { correspond } from './correspondence.js';
import type { Mapping } from './outcome.js';

const REFINING_ROLES: Role[] = ['spine', 'neck', 'leftShoulder', 'rightShoulder', 'leftToes', 'rightToes'];

/** Grades a pair of rigs by the roles that they share, before any clip is moved. */
export function scoreMapping(source: Character, target: Character): Mapping {
  const lacking = (roles: Role[]): Role[] =>
    roles.filter((role) => !source.roles.joints.has(role) || !target.roles.joints.has(role));
  const missing = lacking(CRITICAL_ROLES);
  const drivers = correspond(humanoidOf(source), humanoidOf(target));
  const idle = (character: Character, used: number[]): string[] => {
    const { names } = character.model.rig;
    const unused = bodyOf(character).joints.filter(
      (joint) => !used.includes(joint) && !character.roles.twists.has(joint),
    );
    return unused.map((joint) => names[joint]).filter((name) => !/(end|nub|leaf|tip)([._ ]?[lr])?$/i.test(name));
  };
  const rough = missing.length <= 3 && !missing.includes('hips') ? 'fair' : 'poor';
  return {
    quality: missing.length > 0 ? rough : lacking(REFINING_ROLES).length > 0 ? 'good' : 'excellent',
    families: { source: source.roles.family, target: target.roles.family },
    missing,
    unmapped: {
      source: idle(
        source,
        [...drivers.values()].flatMap(({ from, to }) => [from, to]),
      ),
      target: idle(target, [...drivers.keys()]),
    },
  };
}
