import { DEGREES, Quaternion, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { IN_PLACE, removeRootMotion } from '../edit/root-motion.js';
import type { Clip } from '../formats/clip.js';
import { orientationOf } from '../measure/heading.js';
import { SampledClip } from '../measure/sampled-clip.js';
import { seamOf } from '../profile/seam.js';
import { travelOf, treadmillOf } from '../profile/travel.js';
import { bodyOf } from '../rig/body.js';
import { clipTime } from './clock.js';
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
function withoutTurnAndClimb(clip: SampledClip, source: SampledClip, isLoop: boolean): Clip {
  const { offset, turn } = seamOf(source).carried;
  const { heading } = orientationOf(source);
  const { hips } = bodyOf(clip.character);
  const last = clip.frames - 1;
  const degreesAt = (frame: number): number => (isLoop ? (heading[last] * frame) / last : heading[frame]);
  const back = (frame: number): Quaternion =>
    new Quaternion().setFromAxisAngle(UP, Math.abs(turn.w) < 1 ? -degreesAt(frame) / DEGREES : 0);
  const hipsAt = (frame: number): Vector3 => new Vector3().fromArray(clip.motion.path(hips), frame * 3);
  const rise = (frame: number): number => {
    if (offset.y === 0) return 0;
    return isLoop ? (offset.y * frame) / last : hipsAt(frame).y - hipsAt(0).y;
  };
  return movedRigidly(clip, (frame) => ({
    turn: back(frame),
    pivot: hipsAt(frame),
    offset: new Vector3(0, -rise(frame), 0),
  }));
}

/**
 * The ways in which a game may play a member, the likeliest first. A loop's root motion must be taken out. A single
 * action's may be, as a dodge's is, or may stay in the pose, as when it sits down for the next clip to carry on from.
 */
export const playbacksOf = lazy((member: Member): Playback[] => {
  const { clip, clock } = member;
  if (clip.frames < 2 || bodyOf(clip.character).hips < 0) return [{ member, clip }];
  const versions = [clip];
  const sample = (keys: Clip): SampledClip => resampled(clip, keys);
  if (travelOf(clip).value === 'travelling')
    versions.unshift(sample(removeRootMotion(clip, { ...IN_PLACE, reference: 'start' }, sample)));
  const { offset, turn } = seamOf(clip).carried;
  if (offset.y !== 0 || Math.abs(turn.w) < 1)
    versions.unshift(resampled(clip, withoutTurnAndClimb(versions[0], clip, clock.loop)));
  return versions.slice(0, clock.loop ? 1 : undefined).map((version) => ({ member, clip: version }));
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
  return clip !== member.clip && travelOf(member.clip).value === 'travelling';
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
