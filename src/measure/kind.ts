import { lazy } from '../base/lazy.js';
import { POSE } from '../motion/model.js';
import { bodyOf } from './body.js';
import { footTracksOf } from './contacts.js';
import { seamOf } from './seam.js';
import { isMajor, movesAtAll } from './signals.js';
import { type ClipKind, declared, type Inference, type Performance } from './subject.js';
import { length2, travelOf, treadmillOf } from './travel.js';

/** Weighs the name against the motion. A name can make a clip a loop although its seam is broken; so can the motion. */
export const kindOf = lazy((clip: Performance): Inference<ClipKind> => {
  if (clip.facts.kind) return declared(clip.facts.kind);
  const { name } = clip;
  const says = (value: ClipKind, word: string): Inference<ClipKind> => ({
    value,
    evidence: `the name "${name.text}" says "${word}"`,
  });
  if (name.additive) return says('additive', name.additive);
  if (storesOffsets(clip))
    return { value: 'additive', evidence: 'bone offsets are zero, as when a clip stores differences from a pose' };
  if (!movesAtAll(clip)) return { value: 'pose', evidence: 'nothing moves' };
  if (clip.frames <= 2 && clip.motion.clip.duration < 0.1) return { value: 'pose', evidence: 'it lasts a single step' };
  if (name.loop) return says('loop', name.loop);
  if (name.transition) return says('one-shot', name.transition);

  const { closing, pace, lacksClosingFrame, crossings } = seamOf(clip);
  const closes = `${Math.round(closing * 100)}% of the moving joints end where they start`;
  const repeats = name.gait ?? name.idle;
  if (repeats && !name.action && !name.pose) {
    if (closing >= 0.5 || lacksClosingFrame || !isTake(clip))
      return { value: 'loop', evidence: `${says('loop', repeats).evidence}; ${closes}` };
    return { value: 'one-shot', evidence: `named "${repeats}", but it is a long take and ${closes}` };
  }
  // A deed that starts and ends in one stance closes too, but at rest; a cycle passes through its wrap at speed.
  const enough = closing === 1 || crossings.filter(({ signal, range }) => isMajor(signal) && range > 1).length >= 5;
  const cycles =
    enough &&
    closing >= (name.action && !repeats ? 0.95 : 0.7) &&
    pace >= (repeats || length2(treadmillOf(clip)) > 0 ? 0 : name.action ? 0.7 : 0.4);
  if (cycles) return { value: 'loop', evidence: `${closes}, and it passes through the wrap in motion` };
  if (lacksClosingFrame && enough && pace >= 0.4 && !name.action)
    return { value: 'loop', evidence: 'its first frame follows on from its last' };
  return name.action
    ? says('one-shot', name.action)
    : { value: 'one-shot', evidence: closing >= 0.7 ? `${closes}, but at rest` : closes };
});

/** A recording rather than a cycle: many steps across the floor, or longer than any loop is made. */
function isTake(clip: Performance): boolean {
  const { duration } = clip.motion.clip;
  const steps = Math.max(0, ...footTracksOf(clip).map(({ contacts }) => contacts.length));
  return travelOf(clip).value === 'travelling' ? duration > 2 && (steps >= 3 || duration > 4) : duration > 20;
}

function storesOffsets({ character, motion }: Performance): boolean {
  const { rest } = character.model.rig;
  const bones = bodyOf(character).joints.filter(
    (node) => Math.hypot(...rest.subarray(node * POSE, node * POSE + 3)) > 0,
  );
  const collapsed = bones.filter((node) => {
    const values = motion.channel(node, 'translation')?.values;
    const limit = 0.02 * Math.hypot(...rest.subarray(node * POSE, node * POSE + 3));
    return values?.every((value) => Math.abs(value) < limit);
  });
  return bones.length >= 4 && collapsed.length > 0.7 * bones.length;
}
