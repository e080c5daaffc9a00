import type { Clip, OtherTrack } from '../formats/clip.js';
import { orientationOf } from '../measure/heading.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { closeLoop } from './close-loop.js';
import { moveEvents } from './events.js';
import { leftStrike } from './left-strike.js';
import type { Cycle } from './loop-search.js';
import { bake } from './retime.js';
import type { Sample } from './sample.js';
import { shiftPhase } from './shift-phase.js';
import { straighten } from './straighten.js';

/** Degrees. A whole clip that turns less was made straight, and keeps its place and direction. */
const STRAIGHT = 1;

/** Spreads the gap of a material's or a light's track over the loop. */
function closedOther(track: OtherTrack): OtherTrack {
  const { values, size, times, interpolation } = track;
  const steps = times.length - 1;
  if (interpolation === 'STEP' || steps === 0) return track;
  const gap = (k: number): number => values[k] - values[steps * size + k];
  return { ...track, values: values.map((value, at) => value + (gap(at % size) * Math.floor(at / size)) / steps) };
}

/** A cycle of a take as a loop. `sample` must take what it is given for a loop. `start` is the take's frame that comes first. */
export function makeLoop(
  take: SampledClip,
  { from, to }: Cycle,
  isGait: boolean,
  sample: Sample,
): { clip: Clip; start: number } {
  const { clip, timeline } = take.motion;
  const times = Float32Array.from({ length: to - from + 1 }, (_, frame) => frame / take.fps);
  const baked = bake(clip, timeline.times.slice(from, to + 1), times);
  const cut = sample(moveEvents(clip, baked, (time) => time - timeline.times[from]));
  const isWhole = from === timeline.firstKeyed && to === take.frames - 1;
  const keepsPlace = isWhole && Math.abs(orientationOf(cut).heading[cut.frames - 1]) < STRAIGHT;
  const closed = closeLoop(sample(straighten(cut, keepsPlace, sample)), sample);
  const loop = sample({ ...closed, otherTracks: closed.otherTracks.map(closedOther) });
  const strike = leftStrike(loop, isGait) ?? 0;
  return { clip: strike > 0 ? shiftPhase(loop, strike, true) : loop.motion.clip, start: from + strike };
}
