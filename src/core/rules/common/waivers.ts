import type { SampledClip } from '../../measure/sampled-clip.js';
import { scaleAt } from '../../motion/skinning.js';
import { meantForFeet, mustMove, stridesOrIdles } from '../../profile/assumptions.js';
import { kindOf } from '../../profile/kind.js';
import { movesAs } from '../../profile/movement.js';
import { type REASONS, reasonFor } from '../../profile/reasons.js';
import { isAccessory } from '../../profile/significance.js';
import { hasFloor, subjectOf } from '../../profile/subject.js';
import { supportOf } from '../../profile/support.js';
import { bodyOf } from '../../rig/body.js';
import { feetOf } from '../../rig/feet.js';
import { referenceOf } from '../../rig/reference-pose.js';
import { isHumanoid } from '../../rig/roles.js';
import type { Waiver } from '../api/fault.js';
import { UNLIKELY } from '../api/fault.js';

// What shows that a waiver applies. How far each lowers a finding is the policy's to say.

export function asNamed(clip: SampledClip, reason: keyof typeof REASONS): Waiver | undefined {
  const evidence = reasonFor(clip, reason);
  return evidence ? { id: 'as-named', evidence } : undefined;
}

/** A prop is made to snap, scale and wait. So is whatever slides on a body that has no limbs to pull apart. */
export function mechanism({ character }: SampledClip, sliding?: number): Waiver | undefined {
  if (subjectOf(character).value === 'prop') return { id: 'mechanism', evidence: 'the subject is a prop' };
  if (sliding === undefined) return undefined;
  const feet = hasFloor(character) ? feetOf(character).map(({ joint }) => joint) : [];
  const isLimb = feet.length > 0 && [...character.roles.joints.values(), ...feet].includes(sliding);
  return isLimb
    ? undefined
    : {
        id: 'mechanism',
        evidence: `${character.model.rig.names[sliding]} is no limb of a standing body, and may slide`,
      };
}

/** A one-armed body may keep both arms of its skeleton. */
export function fleshless(clip: SampledClip, node: number): Waiver | undefined {
  const { clusters, drivers } = bodyOf(clip.character);
  return clusters.length > 0 && !drivers.has(node)
    ? { id: 'hidden', evidence: `no part of the mesh follows ${clip.jointName(node)}` }
    : undefined;
}

/** A part that is scaled to under this share of its size is put away. */
const PUT_AWAY = 0.1;

export function vanished({ character, motion }: SampledClip, node: number, frame: number): Waiver | undefined {
  return scaleAt(motion.worldAt(frame), node) < PUT_AWAY * scaleAt(referenceOf(character).world, node)
    ? { id: 'hidden', evidence: `${character.model.rig.names[node]} is scaled to nothing there` }
    : undefined;
}

export function accessory(clip: SampledClip, node: number): Waiver | undefined {
  const what = isHumanoid(clip.character.roles)
    ? 'is a helper, or carries no limb'
    : 'moves only a small part of the body, or a prop';
  return isAccessory(clip.character, node)
    ? { id: 'accessory', evidence: `${clip.jointName(node)} ${what}` }
    : undefined;
}

/** Seconds. A longer still clip was meant to move. */
const LONGEST_POSE = 0.5;

/** A pose is a state that the game blends to, moves or adds to another, so it may be anywhere. One that must move is none. */
export function heldPose(clip: SampledClip): Waiver | undefined {
  const isHeld =
    kindOf(clip).value === 'pose' &&
    !clip.facts.support &&
    (clip.motion.clip.duration <= LONGEST_POSE || !mustMove(clip));
  return isHeld ? (asNamed(clip, 'pose') ?? { id: 'held-pose', evidence: 'the clip is one pose' }) : undefined;
}

/** With fewer clips, a file is no library. */
const LEAST_LIBRARY = 4;

const isEveryday = (clip: SampledClip): boolean =>
  Math.min(stridesOrIdles(clip).chance, meantForFeet(clip).chance) > 0.5;

/** A fault of the rig or the skin shows in a file's gaits and idles too, and blocks there. In an action alone, it is acting. */
export function pushedPose(clip: SampledClip): Waiver | undefined {
  if (isEveryday(clip)) return undefined;
  if (meantForFeet(clip).chance < UNLIKELY && (supportOf(clip).value !== 'airborne' || !movesAs(clip, 'action')))
    return { id: 'pushed-pose', evidence: 'the body is off its feet, where limbs fold any way' };
  const isAmongEveryday = clip.character.model.clips.length >= LEAST_LIBRARY && clip.siblings().some(isEveryday);
  return isAmongEveryday
    ? { id: 'pushed-pose', evidence: 'it is in an action, and the file’s gaits and idles are judged for it too' }
    : undefined;
}

export const sharedByAllClips = (evidence: string): Waiver => ({ id: 'shared-by-all-clips', evidence });

/** A clip that snaps `times` times, again and again, is animated in steps or beats on few frames. */
export function regularBeat({ motion }: SampledClip, times: number): Waiver | undefined {
  return times > Math.max(2, motion.clip.duration / 2)
    ? { id: 'regular-beat', evidence: `it does so ${times} times` }
    : undefined;
}
