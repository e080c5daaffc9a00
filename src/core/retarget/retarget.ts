import { Quaternion } from '../base/algebra.js';
import { listed } from '../base/text.js';
import { bindClip, planBinding } from '../edit/bind.js';
import { IN_PLACE, removeRootMotion } from '../edit/root-motion.js';
import type { Clip } from '../formats/clip.js';
import { SampledClip } from '../measure/sampled-clip.js';
import type { Character } from '../rig/character.js';
import { compareSkeletons } from '../rig/compare.js';
import { alikeInProportion, humanoidOf } from '../rig/humanoid.js';
import { scaleOf } from '../rig/size.js';
import { skeletonsOf } from '../rig/skeleton.js';
import { measureFidelity } from './fidelity.js';
import { gradeFidelity } from './grade.js';
import { keepContacts } from './grounding.js';
import { relaxHands } from './hands.js';
import { leadHelpers } from './helpers.js';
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
  /** Both are on unless they are false. */
  relaxHands?: boolean;
  keyHelpers?: boolean;
  /** Adds the tracks that are only carried along, such as a prop's, so that they lose the travel with the body. */
  complete?: (clip: Clip) => Clip;
}

export interface RetargetedClip {
  clip: Clip;
  fidelity: Fidelity;
  quality: Quality;
  faults: string[];
  /** What was done besides moving the body. */
  notes: string[];
}

/** Moves a clip onto another rig. Fidelity is measured before any travel is removed. */
export function retargetClip(
  source: SampledClip,
  target: Character,
  { inPlace, isCapture, complete = (clip) => clip, ...options }: ClipOptions = {},
): RetargetedClip {
  const { timeline } = source.motion;
  const perform = (clip: Clip): SampledClip => new SampledClip(target, clip, { kind: source.facts.kind }, timeline);
  const { model } = source.character;
  const isSame = sameSkeleton(source.character, target);
  const humanoids = [humanoidOf(source.character), humanoidOf(target)] as const;
  const placement = isSame ? { scale: 1, turn: new Quaternion() } : placementOf(...humanoids);
  const moved = isSame
    ? perform(bindClip(model, source.motion.clip, target.model, planBinding(model, target.model)))
    : keepContacts(source, perform(transferPose(source, ...humanoids, placement, isCapture)), placement);
  const fidelity = measureFidelity(new Pairing(source, moved, placement));
  const finish = (clip: Clip): Clip =>
    inPlace ? removeRootMotion(perform(complete(clip)), IN_PLACE, perform) : complete(clip);
  // A clip that is only bound plays as it did, whatever the two meshes make of it.
  if (isSame) return { clip: finish(moved.motion.clip), fidelity, quality: 'excellent', faults: [], notes: [] };

  const isPrescribed = areBothVrm(...humanoids);
  const relaxes = options.relaxHands !== false && !isPrescribed;
  const hands = relaxes ? relaxHands(source, moved) : { clip: moved.motion.clip, relaxed: [] };
  const body = finish(hands.clip);
  const { clip, led } =
    options.keyHelpers === false ? { clip: body, led: [] } : leadHelpers(source, humanoids[1], body);
  const relaxed = hands.relaxed.length > 1 ? 'both hands' : `the ${hands.relaxed[0]} hand`;
  return {
    clip,
    notes: [
      ...(hands.relaxed.length > 0 ? [`relaxed ${relaxed}, since the source does not pose the fingers`] : []),
      ...(led.length > 0 ? [`keyed ${listed(led)} to follow the limbs`] : []),
    ],
    fidelity,
    ...gradeFidelity(fidelity, {
      isAlike: alikeInProportion(...humanoids),
      scale: scaleOf(target),
      isPrescribed,
    }),
  };
}
