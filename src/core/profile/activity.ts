import type { Choice, Inference } from '../base/inference.js';
import { certain, chanceOf, choose } from '../base/inference.js';
import { lazy } from '../base/lazy.js';
import type { Activity, SampledClip } from '../measure/sampled-clip.js';
import { POSE } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import { nameSays } from './clip-name.js';
import { leftoverOf } from './leftover.js';
import { movementOf } from './movement.js';
import { movesAtAll } from './significance.js';

/** Seconds. Exporters pad a single pose to two keys about this far apart. */
const LONGEST_STEP = 0.1;
/** A bone keyed at this share of its rest length stores a difference, not a length. */
const COLLAPSED_LENGTH = 0.02;
/** So many such bones are no accident. */
const COLLAPSED_SHARE = 0.7;
/** Of a name that says outright what a clip is. */
const OUTRIGHT = 0.95;

/** What a clip is, or would be if it were played. */
export const formOf = lazy((clip: SampledClip): Choice<Activity> => {
  const { activity, kind } = clip.facts;
  if (activity && activity !== 'leftover') return certain(activity);
  if (kind === 'pose' || kind === 'additive') return certain(kind);
  const additive = kind ? undefined : nameSays(clip, 'additive');
  if (additive) return { ...certain('additive', additive, 'name'), confidence: OUTRIGHT };
  if (!kind && storesOffsets(clip))
    return certain('additive', 'bone offsets are zero, as when a clip stores differences from a pose', 'motion');
  if (!movesAtAll(clip)) return certain('pose', 'nothing moves', 'motion');
  if (isSingleStep(clip)) return certain('pose', 'it lasts a single step', 'motion');
  const movement = movementOf(clip);
  const { idle, action } = movement.chances;
  return choose(
    { gait: chanceOf(movement, 'stride', 'stroke'), idle: idle ?? 0, action: action ?? 0 },
    movement.evidence,
    movement.source,
  );
});

export const activityOf = lazy((clip: SampledClip): Inference<Activity> => {
  const leftover = leftoverOf(clip);
  return leftover && leftover.confidence > 0.5 ? leftover : formOf(clip);
});

/** Two poses a moment apart: a padded pose, or a reference pose and the one that is added to it. */
export function isSingleStep({ motion, frames, stride, fps }: SampledClip): boolean {
  const steps = frames - 1 - motion.timeline.firstKeyed;
  return steps <= stride && steps / fps < LONGEST_STEP;
}

function storesOffsets({ character, motion }: SampledClip): boolean {
  const { rest } = character.model.rig;
  const lengthOf = (node: number): number => Math.hypot(...rest.subarray(node * POSE, node * POSE + 3));
  const bones = bodyOf(character).joints.filter((node) => lengthOf(node) > 0);
  const collapsed = bones.filter((node) =>
    motion.channel(node, 'translation')?.values.every((value) => Math.abs(value) < COLLAPSED_LENGTH * lengthOf(node)),
  );
  return bones.length >= 4 && collapsed.length > COLLAPSED_SHARE * bones.length;
}
