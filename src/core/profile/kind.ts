import type { Choice } from '../base/inference.js';
import { certain, chanceOf, choose, favour } from '../base/inference.js';
import { lazy } from '../base/lazy.js';
import { notesIn } from '../formats/notes.js';
import type { ClipKind, SampledClip } from '../measure/sampled-clip.js';
import { feetOf } from '../rig/feet.js';
import { formOf } from './activity.js';
import { namedMovements, namedPlayback, nameOf } from './clip-name.js';
import { footTracksOf } from './contacts.js';
import { bleedsOf } from './cuts.js';
import { reelOf } from './reel.js';
import { LEAST_RANGE, MOSTLY_CLOSED, seamOf } from './seam.js';
import { isMajor } from './significance.js';
import { travelOf } from './travel.js';

/** Shares of the moving joints that end where they start in a clip that was made to close, and in one that plainly was. */
const [CLOSING, PLAINLY_CLOSING] = [0.7, 0.95];
/** A cycle crosses its wrap at this share of its mean speed or more; an action that repeats, at the second. */
const [LOOP_PACE, ACTION_LOOP_PACE] = [0.4, 0.7];
/** Seconds. A clip that travels or has no name is a take if it is longer, and has several steps. */
const LONGEST_CYCLE = 2;
/** Contacts of one foot. A cycle that starts in mid-stance has two. */
const STEPS_OF_TAKE = 3;
/** Seconds, however few its steps: for a clip that travels or has no name, and for a named one in place. */
const [LONGEST_UNSURE_LOOP, LONGEST_LOOP] = [4, 20];
/** With fewer, a share of joints that close says little. */
const LEAST_MOVING_JOINTS = 5;

/** Few idles end in another pose than they start in, and many slow actions do. This is the ratio. */
const OPEN_IDLE = 0.2;

/** A recording rather than a cycle: many steps across the floor, or longer than any loop is made. */
function isTake(clip: SampledClip): boolean {
  const { duration } = clip.motion.clip;
  const steps = Math.max(0, ...footTracksOf(clip).map(({ contacts }) => contacts.length));
  const mayBeCycle = travelOf(clip).value === 'in-place' && namedMovements(nameOf(clip)).word;
  return mayBeCycle
    ? duration > LONGEST_LOOP
    : duration > LONGEST_CYCLE && (steps >= STEPS_OF_TAKE || duration > LONGEST_UNSURE_LOOP);
}

/** The chance that a clip repeats if it is a gait or an idle, and if it is an action; and whether it ends in another pose. */
function loopChances(clip: SampledClip): { ofCycle: number; ofAction: number; isOpen: boolean } {
  const { closing, pace, lacksClosingFrame, crossings, isOneWay } = seamOf(clip);
  const moving = crossings.filter(({ signal, range }) => isMajor(signal) && range > LEAST_RANGE).length;
  const isOpen = closing < MOSTLY_CLOSED && !lacksClosingFrame;
  // Without legs, a move from one pose to another cannot be half of a stride.
  const ofOpenCycle = isTake(clip) ? 0.02 : isOneWay && feetOf(clip.character).length === 0 ? 0.7 : 0.97;
  // An action that starts and ends in one stance closes too, but at rest.
  const runsOn = (closing === 1 || moving >= LEAST_MOVING_JOINTS) && pace >= LOOP_PACE && bleedsOf(clip).length === 0;
  const isPlain = closing >= PLAINLY_CLOSING && pace >= ACTION_LOOP_PACE;
  const ofAction = !runsOn ? 0.02 : isPlain ? 0.97 : closing >= CLOSING || lacksClosingFrame ? 0.6 : 0.02;
  return { ofCycle: isOpen ? ofOpenCycle : 0.995, ofAction, isOpen };
}

/** How a clip is played. A gait or an idle is a loop even if its seam is broken; an action is one only if it runs on. */
export const kindOf = lazy((clip: SampledClip): Choice<ClipKind> => {
  const { kind, cycle, playsOnce, isWrapped } = clip.facts;
  if (kind || cycle) return certain(kind ?? 'loop');
  const form = formOf(clip);
  if (form.value === 'pose' || form.value === 'additive')
    return { ...certain(form.value, form.evidence, form.source), confidence: form.confidence };
  if (playsOnce) return certain('one-shot', 'the game plays it once', 'engine');
  if (notesIn(clip.motion.clip.attached?.extras).loop) return certain('loop', 'its extras say that it loops');
  if (isWrapped) return certain('loop', 'the game loops it', 'engine');
  const reel = reelOf(clip);
  if (reel) return choose<ClipKind>({ loop: 0.2, 'one-shot': 0.8 }, reel.evidence, 'motion');

  const { ofCycle, ofAction, isOpen } = loopChances(clip);
  const cyclic = chanceOf(choose(favour(form.chances, ['idle'], isOpen ? OPEN_IDLE : 1), '', 'motion'), 'gait', 'idle');
  const loop = cyclic * ofCycle + (1 - cyclic) * ofAction;
  const { closing } = seamOf(clip);
  const shows = `it is ${form.value === 'gait' ? 'a' : 'an'} ${form.value}, and ${Math.round(closing * 100)}% of the moving joints end where they start`;
  const byMotion = choose<ClipKind>({ loop, 'one-shot': 1 - loop }, shows, form.source === 'name' ? 'name' : 'motion');
  const { value, ratio, word } = namedPlayback(nameOf(clip)) ?? {};
  if (!value || !ratio) return byMotion;
  const both = choose(favour(byMotion.chances, [value], ratio), `${shows}; the name says "${word}"`, byMotion.source);
  return both.value === byMotion.value
    ? both
    : { ...both, evidence: `the name says "${word}", though ${shows}`, source: 'name' };
});
