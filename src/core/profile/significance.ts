import { lazy } from '../base/lazy.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { busiestStepsOf, type Signal } from '../measure/signals.js';
import { lineage } from '../motion/model.js';
import type { Character } from '../rig/character.js';
import { jointNamesOf } from '../rig/joint-name.js';
import { words } from '../rig/names.js';
import { isHumanoid } from '../rig/roles.js';
import { reachOf } from '../rig/size.js';
import { isSureProp } from './subject.js';

/** A tenth of a degree or a millimetre in all shows to nobody. In signal units. */
const LEAST_MOTION = 0.1;

/** A joint whose reach is under this share of the character's size is a finger, an eyelid or the like. */
export const MINOR_REACH = 0.07;

/** And one whose reach is under this moves too little to be seen at all. */
export const LEAST_REACH = 0.02;

export function isMajor(signal: Signal): boolean {
  return signal.isRoot || signal.reach >= MINOR_REACH;
}

/** Whether anything visible moves: in all, by more than a tenth of a degree, a millimetre or the like. */
export const movesAtAll = lazy(
  (clip: SampledClip): boolean =>
    (busiestStepsOf(clip).reduce((sum, step) => sum + step, 0) * 30) / clip.fps > LEAST_MOTION,
);

/** A creature's ear, comb or strap moves less than this share of its size. */
const TRINKET_REACH = 0.12;

/** Whether a joint is a twist helper, or carries no part of the anatomy: hair, cloth, a weapon, a trinket, or any of a prop. */
export function isAccessory(character: Character, node: number): boolean {
  const { roles, model } = character;
  if (words(model.rig.names[node]).some((word) => word === 'twist' || word === 'roll')) return true;
  if (isSureProp(character)) return true;
  if (!isHumanoid(roles)) return reachOf(character)[node] < TRINKET_REACH;
  return ![...roles.joints.values()].some((joint) => lineage(model.rig, joint).includes(node));
}

const partOf = ({ model }: Character, node: number): string => jointNamesOf(model.rig)[node].part ?? '';

export function isFinger(character: Character, node: number): boolean {
  return ['thumb', 'index', 'middle', 'ring', 'little', 'finger'].includes(partOf(character, node));
}

export function isExtremity(character: Character, node: number): boolean {
  return isFinger(character, node) || ['hand', 'foot', 'toes'].includes(partOf(character, node));
}
