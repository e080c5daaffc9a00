import { lazy } from '../base/lazy.js';
import { mean, rangesWhere } from '../base/series.js';
import { count } from '../base/text.js';
import { notesIn } from '../formats/notes.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { stepsOf } from '../measure/signals.js';
import { hasExporterName } from './clip-name.js';
import { isMajor } from './significance.js';
import { soundRangeOf } from './stray-frames.js';

/** Seconds. A shorter take has no room for several clips. */
const SHORTEST_REEL = 4;
/** A cut moves the joints this many times as far in a frame as the frames beside it do, */
const CUT_CONTRAST = 5;
/** and by this much on average, in signal units. */
const LEAST_CUT = 4;
/** Seconds of stillness that part one clip from the next. */
const GAP = 0.3;

/** How many cuts and dead stops divide a take. */
function breaksIn(clip: SampledClip): number {
  const [first, last] = soundRangeOf(clip);
  const series = [...stepsOf(clip)].flatMap(([signal, steps]) => (isMajor(signal) ? [steps] : []));
  const steps = Array.from({ length: clip.frames }, (_, frame) => mean(series.map((own) => own[frame])));
  const isCut = (frame: number): boolean =>
    frame > first + 1 &&
    frame < last &&
    steps[frame] > Math.max(LEAST_CUT, CUT_CONTRAST * steps[frame - 1], CUT_CONTRAST * steps[frame + 1]);
  const stops = rangesWhere(clip.frames, (frame) => steps[frame] < 1e-3).filter(
    ([from, to]) => from > first + 1 && to < last && to - from > GAP * clip.fps,
  );
  return rangesWhere(clip.frames, isCut).length + stops.length;
}

/** Why a take looks like a reel of several clips on one timeline, which the engine cuts up, if it does. */
export const reelEvidenceOf = lazy((clip: SampledClip): string | undefined => {
  const { facts, motion } = clip;
  const isVouchedFor =
    facts.activity ?? facts.kind ?? facts.isWrapped ?? facts.playsOnce ?? notesIn(motion.clip.attached?.extras).cut;
  const breaks = !isVouchedFor && hasExporterName(clip) && motion.clip.duration > SHORTEST_REEL ? breaksIn(clip) : 0;
  return breaks > 0
    ? `it is a long take with an exporter’s name and ${count(breaks, 'cut or dead stop', 'cuts or dead stops')}, as a reel of several clips is`
    : undefined;
});
