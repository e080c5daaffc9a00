import { MotionQcError } from '../../base/errors.js';
import type { FrameRange } from '../../base/series.js';
import { count, length, rounded } from '../../base/text.js';
import { mirrorClip, mirrorEvents } from '../../edit/mirror.js';
import { changeRate, changeSpeed } from '../../edit/retime.js';
import { cutClip } from '../../edit/slice.js';
import { smoothClip } from '../../edit/smooth.js';
import { hasSides } from '../../edit/twins.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { lineage } from '../../motion/model.js';
import { bodyOf } from '../../rig/body.js';
import type { Draft } from './draft.js';
import type { EditPlan } from './plan.js';

// Each operation on one clip, with its errors and its account of what it did.

export function requireFrame({ motion, frames, fps }: SampledClip, frame: number, flag: string): void {
  if (frame < frames) return;
  throw new MotionQcError(
    'USAGE',
    `${flag} asks for frame ${frame}, and clip "${motion.clip.name}" ends on frame ${frames - 1}.`,
    `Frames count from 0 here, whatever number a finding shows, at the clip’s own ${rounded(fps)} fps. In a file of several clips, choose one with --keep.`,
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
  draft.update(cutClip(keys, times[first], times[last]), `cut frames ${first} to ${last} of 0 to ${clip.frames - 1}`);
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
