import { DEGREES, Vector3 } from '../base/algebra.js';
import { MotionQcError } from '../base/errors.js';
import type { FrameRange } from '../base/series.js';
import { count, degrees, length, rounded } from '../base/text.js';
import { rootCourse } from '../edit/course.js';
import { mirrorClip, mirrorEvents } from '../edit/mirror.js';
import { changeRate, changeSpeed } from '../edit/retime.js';
import { rootJointOf } from '../edit/root-joint.js';
import { addRootMotion, extractRootMotion, impliedVelocity, removeRootMotion } from '../edit/root-motion.js';
import { sliceClip } from '../edit/slice.js';
import { smoothClip } from '../edit/smooth.js';
import { hasSides } from '../edit/twins.js';
import { kindOf } from '../infer/kind.js';
import { travelOf } from '../infer/travel.js';
import { orientationOf } from '../measure/heading.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { lineage } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import type { Draft } from './edit-draft.js';
import type { EditPlan } from './edit-options.js';

// Each operation on one clip, with its errors and its account of what it did.

export function requireFrame({ motion, frames, fps }: SampledClip, frame: number, flag: string): void {
  if (frame < frames) return;
  throw new MotionQcError(
    'RANGE_INVALID',
    `${flag} asks for frame ${frame}, and clip "${motion.clip.name}" ends on frame ${frames - 1}.`,
    `Frames count from 0, at the clip’s own ${rounded(fps)} fps. In a file of several clips, choose one with --keep.`,
  );
}

export function cut(draft: Draft, [first, wanted]: FrameRange): void {
  const { clip, keys } = draft;
  const last = wanted === Infinity ? Math.max(clip.frames - 1, first) : wanted;
  requireFrame(clip, last, '--frames');
  const { times } = clip.motion.timeline;
  draft.firstFrame = first;
  // A part of a loop is no loop.
  if (last - first < clip.frames - 1 && draft.facts.kind !== 'additive')
    draft.facts = { ...draft.facts, kind: undefined };
  draft.update(sliceClip(keys, times[first], times[last]), `cut frames ${first} to ${last} of 0 to ${clip.frames - 1}`);
}

export function smooth(draft: Draft): void {
  const before = draft.clip;
  const keys = smoothClip(before, draft.samplerOn(before.character));
  if (keys === draft.keys) {
    draft.note('found no jitter to smooth');
    return;
  }
  draft.update(keys);
  let most = 0;
  for (const joint of bodyOf(before.character).joints) {
    const [old, now] = [before, draft.clip].map(({ motion }) => motion.path(joint));
    for (let at = 0; at < old.length; at += 3)
      most = Math.max(most, Math.hypot(now[at] - old[at], now[at + 1] - old[at + 1], now[at + 2] - old[at + 2]));
  }
  draft.note(`smoothed; joints moved at most ${length(most)}`);
}

export function mirror(draft: Draft, isAlone: boolean): void {
  for (const character of draft.characters) {
    const { rig } = character.model;
    if (!hasSides(character))
      throw new MotionQcError(
        'EDIT_IMPOSSIBLE',
        `Clip "${draft.keys.name}" cannot be mirrored: none of the rig’s ${count(rig.joints.length, 'joint')} has a twin on the other side, by role, name or place.`,
        'Name the joints by side, as in Arm_L and Arm_R, or give their roles with "rigMap" in the config.',
      );
    const isOwn = (node: number): boolean =>
      isAlone ||
      character.model.parts.some((part) => part.node === node) ||
      lineage(rig, node).some((above) => rig.joints.includes(above));
    draft.update(mirrorClip(character, draft.keys, isOwn));
  }
  draft.update(mirrorEvents(draft.keys), 'mirrored left and right');
}

export function retime(draft: Draft, { speed, fps }: EditPlan): void {
  if (speed !== undefined) {
    const keys = changeSpeed(draft.clip, speed);
    draft.update(keys, `plays at ${speed} times the speed, in ${keys.duration.toFixed(2)} s`);
  }
  if (fps !== undefined) {
    const keys = changeRate(draft.clip, fps);
    draft.update(keys, `keyed at ${rounded(fps)} fps, in ${count(Math.round(keys.duration * fps) + 1, 'frame')}`);
  }
}

function journeyOf(clip: SampledClip): { way: Vector3; turn: number } {
  const path = clip.motion.path(bodyOf(clip.character).hips);
  const way = new Vector3().fromArray(path, path.length - 3).sub(new Vector3().fromArray(path));
  return { way, turn: orientationOf(clip).heading[clip.frames - 1] };
}

function describeJourney(way: Vector3, turn: number, seconds: number): string {
  const travel = `${length(way.length())} of travel (${rounded(way.length() / seconds)} m/s)`;
  return Math.abs(turn) < 1 ? travel : `${travel} and ${degrees(Math.abs(turn))} of turn`;
}

/** Returns whether there was anything to do. */
export function authorRootMotion(draft: Draft, { rootMotion, axes }: EditPlan): boolean {
  const start = draft.keys;
  for (const character of draft.characters) {
    const sample = draft.samplerOn(character);
    const clip = character === draft.characters[0] ? draft.clip : sample(draft.keys);
    const { duration } = draft.keys;
    if (bodyOf(character).hips < 0 || kindOf(clip).value === 'additive') {
      draft.note('has no place on the floor, and so no root motion');
    } else if (rootMotion === 'add') {
      const chosen = new Vector3(Number(axes.includes('x')), 0, Number(axes.includes('z')));
      const velocity = impliedVelocity(clip)?.multiply(chosen);
      if (velocity) draft.update(addRootMotion(clip, velocity), `added travel at ${rounded(velocity.length())} m/s`);
      else
        draft.note(
          travelOf(clip).value === 'travelling' ? 'travels already' : 'has no feet that step in one direction',
        );
    } else {
      const keys = rootMotion === 'remove' ? removeRootMotion(clip, axes, sample) : extractRootMotion(clip, axes);
      const root = rootJointOf(character) ?? -1;
      if (keys === draft.keys) draft.note(`has no root motion to ${rootMotion} along ${axes.join(', ')}`);
      else if (rootMotion === 'remove') {
        const [old, now] = [journeyOf(clip), journeyOf(sample(keys))];
        draft.update(keys, `removed ${describeJourney(old.way.sub(now.way), old.turn - now.turn, duration)}`);
      } else {
        const [x, y, z, yaw] = Object.values(rootCourse(sample(keys), root)).map((series) => series[clip.frames - 1]);
        const journey = describeJourney(new Vector3(x, y, z), yaw * DEGREES, duration);
        draft.update(keys, `${clip.jointName(root)} now carries ${journey}`);
      }
    }
  }
  return draft.keys !== start;
}
