import { Quaternion } from '../base/algebra.js';
import { bindClip, planBinding } from '../edit/bind.js';
import { holdInPlace } from '../edit/placement.js';
import { type Character, Performance } from '../measure/subject.js';
import { travelOf } from '../measure/travel.js';
import type { Clip } from '../motion/model.js';
import { compareSkeletons } from '../rig/compare.js';
import { skeletonsOf } from '../rig/skeleton.js';
import { type Fidelity, measureFidelity } from './fidelity.js';
import { figureOf } from './figure.js';
import { keepContacts } from './grounding.js';
import { Pairing } from './pairing.js';
import { placementOf, transferPose } from './transfer.js';

export function sameSkeleton(source: Character, target: Character): boolean {
  const [[own], [other]] = [source, target].map(({ model }) => skeletonsOf(model));
  return own !== undefined && other !== undefined && compareSkeletons(own, other).length === 0;
}

/** Moves a clip onto another rig. Fidelity is measured before any travel is removed. */
export function retargetClip(
  source: Performance,
  target: Character,
  inPlace = false,
): { clip: Clip; fidelity: Fidelity } {
  const perform = (clip: Clip): Performance =>
    new Performance(target, clip, { kind: source.facts.kind }, source.motion.timeline);
  const { model } = source.character;
  const isSame = sameSkeleton(source.character, target);
  const figures = [figureOf(source.character), figureOf(target)] as const;
  const placement = isSame ? { scale: 1, turn: new Quaternion() } : placementOf(...figures);
  const result = isSame
    ? perform(bindClip(model, source.motion.clip, target.model, planBinding(model, target.model)))
    : keepContacts(source, perform(transferPose(source, ...figures, placement)), placement);
  return {
    clip: inPlace && travelOf(result).value === 'travelling' ? holdInPlace(result) : result.motion.clip,
    fidelity: measureFidelity(new Pairing(source, result, placement)),
  };
}
