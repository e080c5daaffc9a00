import { DEGREES, Quaternion, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { IN_PLACE, removeRootMotion } from '../edit/root-motion.js';
import type { Clip } from '../formats/clip.js';
import { orientationOf } from '../measure/heading.js';
import { SampledClip } from '../measure/sampled-clip.js';
import { seamOf } from '../profile/seam.js';
import { travelOf, treadmillOf } from '../profile/travel.js';
import { bodyOf } from '../rig/body.js';
import { clipTime, wraps } from './clock.js';
import { type Contribution, frameAt } from './mix.js';
import type { Member } from './open-set.js';
import { movedRigidly } from './rigid-move.js';

/** A member as a runtime blends it: without the root motion that the game applies to the whole character. */
export interface Playback {
  member: Member;
  clip: SampledClip;
}

const UP = new Vector3(0, 1, 0);

function resampled({ character, facts, motion }: SampledClip, keys: Clip): SampledClip {
  return new SampledClip(character, keys, facts, motion.timeline);
}

/** Takes out the turn and the climb that `source` carries from one cycle to the next. */
function withoutTurnAndClimb(
  clip: SampledClip,
  source: SampledClip,
  isLoop: boolean,
  taken: { turn: boolean; climb: boolean },
): Clip {
  const { offset } = seamOf(source).carried;
  const { heading } = orientationOf(source);
  const { hips } = bodyOf(clip.character);
  const last = clip.frames - 1;
  const degreesAt = (frame: number): number => (isLoop ? (heading[last] * frame) / last : heading[frame]);
  const back = (frame: number): Quaternion =>
    new Quaternion().setFromAxisAngle(UP, taken.turn ? -degreesAt(frame) / DEGREES : 0);
  const hipsAt = (frame: number): Vector3 => new Vector3().fromArray(clip.motion.path(hips), frame * 3);
  const rise = (frame: number): number => {
    if (!taken.climb) return 0;
    return isLoop ? (offset.y * frame) / last : hipsAt(frame).y - hipsAt(0).y;
  };
  return movedRigidly(clip, (frame) => ({
    turn: back(frame),
    pivot: hipsAt(frame),
    offset: new Vector3(0, -rise(frame), 0),
  }));
}

/**
 * The ways in which a game may play a member, the likeliest first. A loop's root motion must be taken out; where the
 * engine leaves it in, that is the loop's fault and not its transitions'. Unless the engine says, a single action's may
 * be taken out, as a dodge's is, or may stay in the pose, as when it sits down for the next clip to carry on from.
 */
export const playbacksOf = lazy((member: Member): Playback[] => {
  const { clip, clock, use } = member;
  if (clip.frames < 2 || bodyOf(clip.character).hips < 0) return [{ member, clip }];
  const { offset, turn } = seamOf(clip).carried;
  const keeps = wraps(clock) ? { travel: false, climb: false, turn: false } : (use.keeps ?? {});
  const sample = (keys: Clip): SampledClip => resampled(clip, keys);
  const versions = [clip];
  if (!keeps.travel && travelOf(clip).value === 'travelling') {
    const inPlace = sample(removeRootMotion(clip, { ...IN_PLACE, reference: 'start' }, sample));
    versions.splice(0, keeps.travel === false ? 1 : 0, inPlace);
  }
  const taken = { climb: !keeps.climb && offset.y !== 0, turn: !keeps.turn && Math.abs(turn.w) < 1 };
  if (taken.climb || taken.turn) {
    const isSure = (!taken.climb || keeps.climb === false) && (!taken.turn || keeps.turn === false);
    versions.splice(0, isSure ? versions.length : 0, sample(withoutTurnAndClimb(versions[0], clip, clock.loop, taken)));
  }
  return versions.map((version) => ({ member, clip: version }));
});

/** `seconds` count from the start of its state. */
export function contributionOf({ member, clip }: Playback, seconds: number, weight = 1): Contribution {
  return { motion: clip.motion, time: clipTime(member.clock, seconds), weight };
}

export function nearestFrame({ member, clip }: Playback, seconds: number): number {
  const [frame, share] = frameAt(clip.motion, clipTime(member.clock, seconds));
  return frame + Math.round(share);
}

/** Whether the game takes the character's travel from this clip. */
export function drivesTravel({ member, clip }: Playback): boolean {
  const isKept = member.use.keeps?.travel && !wraps(member.clock);
  return !isKept && clip !== member.clip && travelOf(member.clip).value === 'travelling';
}

/** Of the hips, in world units a second. With `overGround`, an in-place gait goes at the pace of its feet. */
export function velocityAt(playback: Playback, seconds: number, overGround: boolean): Vector3 {
  const { clip, clock } = playback.member;
  const frame = nearestFrame(playback, seconds);
  const [from, to] = [Math.max(frame - clip.stride, 0), Math.min(frame + clip.stride, clip.frames - 1)];
  const path = clip.motion.path(bodyOf(clip.character).hips);
  const velocity = new Vector3().fromArray(path, to * 3).sub(new Vector3().fromArray(path, from * 3));
  velocity.multiplyScalar(clip.fps / (to - from || 1));
  // The game turns the character, so a curve's travel is taken against the way that it has come to face.
  if (Math.abs(seamOf(clip).carried.turn.w) < 1)
    velocity.applyAxisAngle(UP, -orientationOf(clip).heading[frame] / DEGREES);
  const [x, z] = overGround ? treadmillOf(clip) : [0, 0];
  return velocity.sub(new Vector3(x, 0, z)).multiplyScalar(clock.speed);
}
