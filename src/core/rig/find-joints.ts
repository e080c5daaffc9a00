import { matchesName } from '../base/globs.js';
import type { Character } from './character.js';
import { withoutNamespace, words } from './names.js';

const withoutSide = (role: string): string => role.replace(/^(?:left|right)(.)/, (_, first) => first.toLowerCase());

/**
 * The nodes that a user means by a name. The first of these that any node answers to decides: a role, which without its
 * side is both; a node's exact name; a glob of roles or of joints' names; a word, such as "jaw", in one joint's name alone.
 */
export function jointsCalled({ roles, model: { rig } }: Character, name: string): number[] {
  const byRole = (test: (...spellings: string[]) => boolean): number[] =>
    [...roles.joints].filter(([role]) => test(role, withoutSide(role))).map(([, node]) => node);
  const exactly = (nodes: Iterable<number>): number[] => [...nodes].filter((node) => rig.names[node] === name);
  const byWord = rig.joints.filter((node) => words(rig.names[node]).includes(name.toLowerCase()));
  const ways = [
    byRole((...spellings) => spellings.includes(name)),
    exactly(rig.joints),
    byRole((...spellings) => matchesName(name, ...spellings)),
    rig.joints.filter((node) => matchesName(name, rig.names[node], withoutNamespace(rig.names[node]))),
    exactly(rig.names.keys()),
    byWord.length === 1 ? byWord : [],
  ];
  return ways.find((nodes) => nodes.length > 0) ?? [];
}
