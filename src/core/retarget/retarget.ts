import { Quaternion } from '../base/algebra.js';
import { bindClip, planBinding } from '../edit/bind.js';
import { IN_PLACE, removeRootMotion } from '../edit/root-motion.js';
import type { Clip } from '../formats/clip.js';
import { SampledClip } from '../measure/sampled-clip.js';
import type { Character } from '../rig/character.js';
import { compareSkeletons } from '../rig/compare.js';
import { humanoidOf } from '../rig/humanoid.js';
import { scaleOf } from '../rig/size.js';
import { skeletonsOf } from '../rig/skeleton.js';
import { measureFidelity } from './fidelity.js';
import { gradeFidelity } from './grade.js';
import { keepContacts } from './grounding.js';
import { driveIkGoals } from './ik-joints.js';
import type { Fidelity, Quality } from './outcome.js';
import { Pairing } from './pairing.js';
import { areBothVrm, placementOf } from './placement.js';
import { transferPose } from './transfer.js';

/** Exports of one rig differ by this much in the numbers of a joint's pose. */
const ROUNDING = 1e-3;

export function sameSkeleton(source: Character, target: Character): boolean {
  const [[own], [other]] = [source, target].map(({ model }) => skeletonsOf(model));
  return (
    own !== undefined &&
    other !== undefined &&
    compareSkeletons(own, other, ROUNDING).length === 0 &&
    // What stands above the skeletons may still turn or scale one of them.
    standAlike(source, target)
  );
}

function standAlike(source: Character, target: Character): boolean {
  const { scale, turn } = placementOf(humanoidOf(source), humanoidOf(target));
  return Math.abs(Math.log(scale)) < 0.1 && turn.angleTo(new Quaternion()) < 0.1;
}

interface ClipOptions {
  /** Remove the travel. */
  inPlace?: boolean;
  /** The source is a bare capture, whose rest pose does not vouch for how its limbs are rolled. */
  isCapture?: boolean;
  /** Adds the tracks that are only carried along, such as a prop's, so that they lose the travel with the body. */
  complete?: (clip: Clip) => Clip;
}

export interface RetargetedClip {
  clip: Clip;
  fidelity: Fidelity;
  quality: Quality;
  faults: string[];
}

/** Moves a clip onto another rig. Fidelity is measured before any travel is removed. */
export function retargetClip(
  source: SampledClip,
  target: Character,
  { inPlace, isCapture, complete = (clip) => clip }: ClipOptions = {},
): RetargetedClip {
  const { timeline } = source.motion;
  const perform = (clip: Clip): SampledClip => new SampledClip(target, clip, { kind: source.facts.kind }, timeline);
  const { model } = source.character;
  const isSame = sameSkeleton(source.character, target);
  const humanoids = [humanoidOf(source.character), humanoidOf(target)] as const;
  const placement = isSame ? { scale: 1, turn: new Quaternion() } : placementOf(...humanoids);
  const moved = isSame
    ? bindClip(model, source.motion.clip, target.model, planBinding(model, target.model))
    : keepContacts(source, perform(transferPose(source, ...humanoids, placement, isCapture)), placement).motion.clip;
  const result = perform(complete(moved));
  const clip = inPlace ? removeRootMotion(result, IN_PLACE, perform) : result.motion.clip;

  const pair = new Pairing(source, result, placement);
  const fidelity = measureFidelity(pair);
  // A clip that is only bound plays as it did, whatever the two meshes make of it.
  if (isSame) return { clip, fidelity, quality: 'excellent', faults: [] };
  return {
    clip: driveIkGoals(humanoids[1], clip, timeline),
    fidelity,
    ...gradeFidelity(fidelity, {
      isAlike: pair.isAlike,
      scale: scaleOf(target),
      isPrescribed: areBothVrm(...humanoids),
    }),
  };
}
