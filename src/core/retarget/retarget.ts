import { Quaternion } from '../base/algebra.js';
import { bindClip, planBinding } from '../edit/bind.js';
import { holdInPlace } from '../edit/in-place.js';
import type { Clip } from '../formats/clip.js';
import { travelOf } from '../infer/travel.js';
import { SampledClip } from '../measure/sampled-clip.js';
import type { Character } from '../rig/character.js';
import { compareSkeletons } from '../rig/compare.js';
import { humanoidOf } from '../rig/humanoid.js';
import { skeletonsOf } from '../rig/skeleton.js';
import { measureFidelity } from './fidelity.js';
import { keepContacts } from './grounding.js';
import type { Fidelity } from './outcome.js';
import { Pairing } from './pairing.js';
import { placementOf, transferPose } from './transfer.js';

export function sameSkeleton(source: Character, target: Character): boolean {
  const [[own], [other]] = [source, target].map(({ model }) => skeletonsOf(model));
  return own !== undefined && other !== undefined && compareSkeletons(own, other).length === 0;
}

/** Moves a clip onto another rig. Fidelity is measured before any travel is removed. */
export function retargetClip(
  source: SampledClip,
  target: Character,
  inPlace = false,
): { clip: Clip; fidelity: Fidelity } {
  const perform = (clip: Clip): SampledClip =>
    new SampledClip(target, clip, { kind: source.facts.kind }, source.motion.timeline);
  const { model } = source.character;
  const isSame = sameSkeleton(source.character, target);
  const humanoids = [humanoidOf(source.character), humanoidOf(target)] as const;
  const placement = isSame ? { scale: 1, turn: new Quaternion() } : placementOf(...humanoids);
  const result = isSame
    ? perform(bindClip(model, source.motion.clip, target.model, planBinding(model, target.model)))
    : keepContacts(source, perform(transferPose(source, ...humanoids, placement)), placement);
  return {
    clip: inPlace && travelOf(result).value === 'travelling' ? holdInPlace(result) : result.motion.clip,
    fidelity: measureFidelity(new Pairing(source, result, placement)),
  };
}
