import { count, length, rounded } from '../base/text.js';
import { firstBrokenKey } from '../measure/keys.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { kindOf } from '../profile/kind.js';
import { seamOf } from '../profile/seam.js';
import { measuredSpeedOf, travelOf } from '../profile/travel.js';
import { scaleOf } from '../rig/size.js';

// What changed between two versions of a clip, as an animator would say it.

/** Metres by which a loop's ends may differ. Between the two it is unclear, so that a small change is no news. */
const SEAM = { closed: 0.02, open: 0.05 };
/** A speed must change by this share, and by this many metres a second. */
const SPEED_CHANGE = { share: 0.05, least: 0.05 };
/** Metres. */
const LEAST_LIFT = 0.01;

function timingWords(old: SampledClip, now: SampledClip): string[] {
  if (rounded(old.fps) !== rounded(now.fps)) return [`now ${rounded(now.fps)} fps, was ${rounded(old.fps)}`];
  const gained = now.frames - old.frames;
  return gained === 0 ? [] : [`${count(Math.abs(gained), 'frame')} ${gained > 0 ? 'longer' : 'shorter'}`];
}

function travelWords(old: SampledClip, now: SampledClip): string[] {
  const [travelled, travels] = [old, now].map((clip) => travelOf(clip).value === 'travelling');
  const [before, after] = [old, now].map((clip) => measuredSpeedOf(clip).value);
  if (travels && !travelled) return [`was in place, now travels ${rounded(after)} m/s`];
  if (travelled && !travels) return [`travelled ${rounded(before)} m/s, now in place`];
  const noticed = Math.max(SPEED_CHANGE.share * before, SPEED_CHANGE.least * scaleOf(now.character));
  if (Math.abs(after - before) <= noticed) return [];
  return [`${travels ? 'travels' : 'strides at'} ${rounded(after)} m/s, was ${rounded(before)}`];
}

/** Whether it plays round without a jump; undefined if that is unclear. */
function loops(clip: SampledClip): boolean | undefined {
  const { furthest, lacksClosingFrame } = seamOf(clip);
  const gap = lacksClosingFrame ? 0 : furthest.distance / scaleOf(clip.character);
  if (gap > SEAM.open) return false;
  return gap < SEAM.closed && kindOf(clip).value === 'loop' ? true : undefined;
}

function loopWords(old: SampledClip, now: SampledClip): string[] {
  const [before, after] = [old, now].map(loops);
  if (before === undefined || after === undefined || before === after) return [];
  return [after ? 'now loops' : 'no longer loops'];
}

function heightWords(old: SampledClip, now: SampledClip): string[] {
  const [before, after] = [old, now].map(lowestOf);
  const lift = after.overall - before.overall;
  if (before.basis !== after.basis || !(Math.abs(lift) > LEAST_LIFT * scaleOf(now.character))) return [];
  return [`its lowest point is ${length(Math.abs(lift))} ${lift > 0 ? 'higher' : 'lower'}`];
}

export function changeWords(old: SampledClip, now: SampledClip): string[] {
  const isMeasurable = [old, now].every(({ motion }) => !firstBrokenKey(motion.clip));
  const aspects = isMeasurable ? [travelWords, loopWords, timingWords, heightWords] : [timingWords];
  return aspects.flatMap((words) => words(old, now));
}
