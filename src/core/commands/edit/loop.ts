import { MotionQcError } from '../../base/errors.js';
import { tidy } from '../../base/series.js';
import { length } from '../../base/text.js';
import { type Cycle, type LoopSearch, MOST_MISMATCH, searchLoops } from '../../edit/loop-search.js';
import { appendClosingFrame } from '../../edit/loops.js';
import { makeLoop } from '../../edit/make-loop.js';
import { withNotes } from '../../formats/notes.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { isNamedSingle } from '../../profile/clip-name.js';
import { kindOf } from '../../profile/kind.js';
import { seamOf } from '../../profile/seam.js';
import { bodyOf } from '../../rig/body.js';
import type { Draft } from './draft.js';

/** Seconds. A longer clip is a take, and not a loop that was saved without its closing frame. */
const LONGEST_LOOP = 12;

/** How many errors the gate finds in a clip. */
export type CountErrors = (clip: SampledClip) => number;

function noLoop({ keys, firstFrame }: Draft, { cycles: [best], isGait }: LoopSearch): MotionQcError {
  const percent = (share: number): string => `${Math.round(share * 100)}%`;
  const reason = best
    ? `the best, frames ${firstFrame + best.from} to ${firstFrame + best.to}, ends ${length(best.gap)} from its start, a mismatch of ${percent(best.mismatch)} (limit ${percent(MOST_MISMATCH)})`
    : isGait
      ? 'it steps, but holds no whole stride'
      : 'no motion in it comes back to an earlier pose';
  return new MotionQcError(
    'NO_LOOP',
    `Clip "${keys.name}" has no good loop: ${reason}.`,
    'Give a take in which the motion repeats, or cut with --frames and close the seam with "motionqc fix --loop".',
  );
}

/** Among several clips, one that is named for a single action is not meant to be searched. */
export function isSingleAction({ clip }: Draft): boolean {
  return isNamedSingle(clip) && kindOf(clip).value !== 'loop';
}

/** Makes a loop of the best cycle. A glitch may lie within one whose ends match, so the gate has the last word. */
export function findLoop(draft: Draft, countErrors: CountErrors): MotionQcError | undefined {
  const sample = draft.samplerOn(draft.characters[0], { ...draft.facts, kind: 'loop' });
  const source = draft.clip;
  if (bodyOf(source.character).hips < 0) return noLoop(draft, { cycles: [], isGait: false });
  const isOpen =
    draft.keys.duration < LONGEST_LOOP && kindOf(source).value === 'loop' && seamOf(source).lacksClosingFrame;
  const take = isOpen ? sample(appendClosingFrame(source)) : source;
  const search = searchLoops(take);
  const good = search.cycles.filter(({ mismatch }) => mismatch <= MOST_MISMATCH);
  let best: (ReturnType<typeof makeLoop> & { cycle: Cycle; errors: number }) | undefined;
  for (const cycle of good) {
    const made = makeLoop(take, cycle, search.isGait, sample);
    const errors = good.length > 1 ? countErrors(sample(made.clip)) : 0;
    if (!best || errors < best.errors) best = { ...made, cycle, errors };
    if (errors === 0) break;
  }
  if (!best) return noLoop(draft, search);

  const inSource = ({ from, to, mismatch, gap }: Cycle): Cycle => ({
    from: draft.firstFrame + from,
    to: draft.firstFrame + to,
    mismatch: tidy(mismatch),
    gap: tidy(gap),
  });
  const { cycle, start } = best;
  const runnersUp = good.filter((other) => other !== cycle).map(inSource);
  const loop = { ...inSource(cycle), start: draft.firstFrame + start, runnersUp };
  Object.assign(draft.outcome, { kind: 'loop', loop });
  draft.facts = { ...draft.facts, kind: 'loop' };
  const begun = start > cycle.from ? `, begun at the left foot’s strike on frame ${loop.start}` : '';
  const marked = withNotes(best.clip, { version: 1, loop: true });
  draft.update(marked, `looped frames ${loop.from} to ${loop.to} (${best.clip.duration.toFixed(2)} s)${begun}`);
  return undefined;
}
