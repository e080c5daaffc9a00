import type { Mask } from '../../rig/mask.js';
import { ARM, FINGERS, LEG, type Role, SIDES } from '../../rig/roles.js';
import { listIn, numberIn, textIn } from './yaml.js';

/** AvatarMaskBodyPart, in its order. The parts after these are IK goals. */
const BODY_PARTS: Role[][] = [
  ['hips'],
  ['spine', 'chest', 'upperChest'],
  ['neck', 'head'],
  ...[LEG, ARM, FINGERS.flat()].flatMap((parts) => SIDES.map((side) => parts.map((part): Role => `${side}${part}`))),
];

/**
 * An avatar mask, or a clip's own in a model's .meta; undefined if it lets all through. `body` is a 32-bit number in hex
 * for each body part, and counts only for a humanoid. `transforms` lists paths with weights.
 */
export function maskOf(body: unknown, transforms: unknown, isHumanoid: boolean): Mask | undefined {
  const flags = textIn(body).match(/\w{8}/g) ?? [];
  const parts = BODY_PARTS.filter((_, at) => flags[at] !== '00000000');
  const elements = listIn(transforms);
  const active = elements.filter(({ m_Weight, weight }) => numberIn(m_Weight ?? weight) > 0);
  if (isHumanoid) return parts.length < BODY_PARTS.length ? { roles: parts.flat() } : undefined;
  const nodes = active.map(({ m_Path, path }) => textIn(m_Path ?? path).replace(/^.*\//s, ''));
  return active.length < elements.length ? { nodes } : undefined;
}
