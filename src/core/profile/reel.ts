import { type Inference, measured } from '../base/inference.js';
import { lazy } from '../base/lazy.js';
import { rangesWhere } from '../base/series.js';
import { count } from '../base/text.js';
import { notesIn } from '../formats/notes.js';
import { joltsOf } from '../measure/jolts.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { hasExporterName } from './clip-name.js';
import { ABRUPT, CHANGES_POSE, cutsOf } from './cuts.js';
import { soundRangeOf } from './stray-frames.js';

/** Seconds. A shorter take has no room for several clips. */
const SHORTEST_REEL = 4;
/** Seconds of stillness that part one clip from the next, and that the shortest clip lasts. */
const GAP = 0.3;
/** Metres a stride, at the reference height. */
const STILL = 1e-5;

/** How many cuts and dead stops divide a take. */
function breaksIn(clip: SampledClip): number {
  const [first, last] = soundRangeOf(clip);
  const { steps } = joltsOf(clip);
  const cuts = cutsOf(clip).flatMap(({ between, size, abruptness }) =>
    size > CHANGES_POSE && abruptness > ABRUPT ? between[1] : [],
  );
  const isApart = (frame: number): boolean =>
    [first, last, ...cuts.filter((other) => other !== frame)].every(
      (other) => Math.abs(other - frame) > GAP * clip.fps,
    );
  const stops = rangesWhere(clip.frames, (frame) => steps[frame] < STILL).filter(
    ([from, to]) => from > first + clip.stride && to < last && to - from > GAP * clip.fps,
  );
  return cuts.filter(isApart).length + stops.length;
}

/** A take with one break may be a clip with a fault. One with several seldom is. */
const [WITH_ONE_BREAK, WITH_SEVERAL] = [0.5, 0.7];

/** Whether a take looks like a reel of several clips on one timeline, which the engine cuts up, if anything speaks for that. */
export const reelOf = lazy((clip: SampledClip): Inference<'reel'> | undefined => {
  const { facts, motion } = clip;
  const isVouchedFor =
    facts.activity ?? facts.kind ?? facts.isWrapped ?? facts.playsOnce ?? notesIn(motion.clip.attached?.extras).cut;
  const breaks = !isVouchedFor && hasExporterName(clip) && motion.clip.duration > SHORTEST_REEL ? breaksIn(clip) : 0;
  const evidence = `it is a long take with an exporter’s name and ${count(breaks, 'cut or dead stop', 'cuts or dead stops')}, as a reel of several clips is`;
  return breaks > 0 ? measured('reel', evidence, breaks > 1 ? WITH_SEVERAL : WITH_ONE_BREAK) : undefined;
});
