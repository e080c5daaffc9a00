import { declared, type Inference } from '../base/inference.js';
import { lazy } from '../base/lazy.js';
import { notesIn } from '../formats/notes.js';
import { length2 } from '../measure/displacement.js';
import type { ClipKind, SampledClip } from '../measure/sampled-clip.js';
import { POSE } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import { words } from '../rig/names.js';
import { nameOf } from './clip-name.js';
import { footTracksOf } from './contacts.js';
import { LEAST_RANGE, seamOf } from './seam.js';
import { isMajor, movesAtAll } from './significance.js';
import { travelOf, treadmillOf } from './travel.js';

/** Seconds. Exporters pad a single pose to two keys about this far apart. */
const LONGEST_POSE = 0.1;
/** Shares of the moving joints that must end where they start: half, if the name says that it repeats. */
const CLOSING_WITH_NAME = 0.5;
/** Most, if the name says nothing. */
const CLOSING_UNNAMED = 0.7;
/** Nearly all, if it names a single deed. */
const CLOSING_OF_ACTION = 0.95;
/** A cycle crosses its wrap at this share of its mean speed or more. */
const LOOP_PACE = 0.4;
/** The same, to outweigh the name of a deed. */
const ACTION_LOOP_PACE = 0.7;
/** With fewer, a share of joints that close says little. */
const LEAST_MOVING_JOINTS = 5;
/** Seconds. A travelling clip that is longer, and has several steps, is a take. */
const LONGEST_CYCLE = 2;
/** Contacts of one foot. A cycle that starts in mid-stance has two. */
const STEPS_OF_TAKE = 3;
/** Seconds, however few its steps. */
const LONGEST_TRAVELLING_LOOP = 4;
/** Seconds. Idles are made this long, and no longer. */
const LONGEST_LOOP = 20;
/** A bone keyed at this share of its rest length stores a difference, not a length. */
const COLLAPSED_LENGTH = 0.02;
/** So many such bones are no accident. */
const COLLAPSED_SHARE = 0.7;

/** Weighs the name against the motion. A name can make a clip a loop although its seam is broken; so can the motion. */
export const kindOf = lazy((clip: SampledClip): Inference<ClipKind> => {
  if (clip.facts.kind) return declared(clip.facts.kind);
  if (clip.facts.cycle) return declared('loop');
  const name = nameOf(clip);
  const says = (value: ClipKind, word: string): Inference<ClipKind> => ({
    value,
    evidence: `the name "${name.text}" says "${word}"`,
  });
  if (name.additive) return says('additive', name.additive);
  if (storesOffsets(clip))
    return { value: 'additive', evidence: 'bone offsets are zero, as when a clip stores differences from a pose' };
  if (!movesAtAll(clip)) return { value: 'pose', evidence: 'nothing moves' };
  if (isSingleStep(clip)) return { value: 'pose', evidence: 'it lasts a single step' };
  if (clip.facts.playsOnce) return { value: 'one-shot', evidence: 'the game plays it once' };
  if (notesIn(clip.motion.clip.attached?.extras).loop)
    return { value: 'loop', evidence: 'its extras say that it loops' };
  if (clip.facts.isWrapped) return { value: 'loop', evidence: 'the game loops it' };
  if (name.loop) return says('loop', name.loop);
  if (name.transition) return says('one-shot', name.transition);

  const { closing, pace, lacksClosingFrame, crossings } = seamOf(clip);
  const closes = `${Math.round(closing * 100)}% of the moving joints end where they start`;
  const repeats = name.gait ?? name.idle;
  if (repeats && !name.action && !name.pose) {
    const isOpen = closing < CLOSING_WITH_NAME && !lacksClosingFrame;
    if (isOpen && name.idle && name.gait && !name.airborne && !name.lying)
      return { value: 'one-shot', evidence: `the name has two states, "${name.idle}" and "${name.gait}"; ${closes}` };
    if (isOpen && words(name.text).filter((word) => word === repeats).length > 1)
      return { value: 'one-shot', evidence: `the name has "${repeats}" twice, as two states; ${closes}` };
    if (!isOpen || !isTake(clip)) return { value: 'loop', evidence: `${says('loop', repeats).evidence}; ${closes}` };
    return { value: 'one-shot', evidence: `named "${repeats}", but it is a long take and ${closes}` };
  }
  // A deed that starts and ends in one stance closes too, but at rest; a cycle passes through its wrap at speed.
  const enough =
    closing === 1 ||
    crossings.filter(({ signal, range }) => isMajor(signal) && range > LEAST_RANGE).length >= LEAST_MOVING_JOINTS;
  const cycles =
    enough &&
    closing >= (name.action && !repeats ? CLOSING_OF_ACTION : CLOSING_UNNAMED) &&
    pace >= (repeats || length2(treadmillOf(clip)) > 0 ? 0 : name.action ? ACTION_LOOP_PACE : LOOP_PACE);
  if (cycles) return { value: 'loop', evidence: `${closes}, and it passes through the wrap in motion` };
  if (lacksClosingFrame && enough && pace >= LOOP_PACE && !name.action)
    return { value: 'loop', evidence: 'its first frame follows on from its last' };
  return name.action
    ? says('one-shot', name.action)
    : { value: 'one-shot', evidence: closing >= CLOSING_UNNAMED ? `${closes}, but at rest` : closes };
});

/** Two poses a moment apart: a padded pose, or a reference pose and the one that is added to it. */
export function isSingleStep({ motion, frames, stride, fps }: SampledClip): boolean {
  const steps = frames - 1 - motion.timeline.firstKeyed;
  return steps <= stride && steps / fps < LONGEST_POSE;
}

/** A recording rather than a cycle: many steps across the floor, or longer than any loop is made. */
function isTake(clip: SampledClip): boolean {
  const { duration } = clip.motion.clip;
  const steps = Math.max(0, ...footTracksOf(clip).map(({ contacts }) => contacts.length));
  return travelOf(clip).value === 'travelling'
    ? duration > LONGEST_CYCLE && (steps >= STEPS_OF_TAKE || duration > LONGEST_TRAVELLING_LOOP)
    : duration > LONGEST_LOOP;
}

function storesOffsets({ character, motion }: SampledClip): boolean {
  const { rest } = character.model.rig;
  const bones = bodyOf(character).joints.filter(
    (node) => Math.hypot(...rest.subarray(node * POSE, node * POSE + 3)) > 0,
  );
  const collapsed = bones.filter((node) => {
    const values = motion.channel(node, 'translation')?.values;
    const limit = COLLAPSED_LENGTH * Math.hypot(...rest.subarray(node * POSE, node * POSE + 3));
    return values?.every((value) => Math.abs(value) < limit);
  });
  return bones.length >= 4 && collapsed.length > COLLAPSED_SHARE * bones.length;
}
