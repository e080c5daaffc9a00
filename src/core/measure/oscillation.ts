import { DEGREES } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { median } from '../base/series.js';
import { quaternionAngle } from '../motion/interpolate.js';
import type { SampledClip } from './sampled-clip.js';

/** A swing counts once it is this share of the range past the middle, so that a wobble on the way is not a cycle. */
const HYSTERESIS = 0.15;

/** The two frames between which a joint turns the most against its parent, and by how many degrees. */
export interface Sweep {
  from: number;
  to: number;
  degrees: number;
}

const dot = (values: Float32Array, a: number, b: number): number =>
  values[a * 4] * values[b * 4] +
  values[a * 4 + 1] * values[b * 4 + 1] +
  values[a * 4 + 2] * values[b * 4 + 2] +
  values[a * 4 + 3] * values[b * 4 + 3];

function furthestFrom(values: Float32Array, frame: number): number {
  let furthest = frame;
  let least = Infinity;
  for (let other = 0; other < values.length / 4; other++) {
    const likeness = dot(values, frame, other) ** 2 / dot(values, other, other);
    if (likeness >= least) continue;
    least = likeness;
    furthest = other;
  }
  return furthest;
}

const sweepsOf = lazy((_: SampledClip) => new Map<number, Sweep>());

/** By two passes: the pose furthest from the first, and the pose furthest from that. */
export function sweepOf(clip: SampledClip, node: number): Sweep {
  const channel = clip.motion.channel(node, 'rotation');
  if (!channel?.moves) return { from: 0, to: 0, degrees: 0 };
  const known = sweepsOf(clip).get(node);
  if (known) return known;
  const { values } = channel;
  const from = furthestFrom(values, 0);
  const to = furthestFrom(values, from);
  const sweep = { from, to, degrees: quaternionAngle(values, from * 4, values, to * 4) * DEGREES };
  sweepsOf(clip).set(node, sweep);
  return sweep;
}

/** The frames on which a joint has swung over from one end of its sweep to the other. */
export function swingsOf(clip: SampledClip, node: number): number[] {
  const values = clip.motion.channel(node, 'rotation')?.values;
  const { from, to, degrees } = sweepOf(clip, node);
  if (!values || degrees === 0) return [];
  const span = 2 * (1 - Math.abs(dot(values, from, to)));
  const swings: number[] = [];
  let end = 0;
  for (let frame = 0; frame < clip.frames; frame++) {
    // From -0.5 at one end to 0.5 at the other.
    const place = (Math.abs(dot(values, frame, to)) - Math.abs(dot(values, frame, from))) / span;
    if (Math.abs(place) < HYSTERESIS || Math.sign(place) === end) continue;
    if (end !== 0) swings.push(frame);
    end = Math.sign(place);
  }
  return swings;
}

/** Seconds that a joint takes to swing there and back. Undefined if it swings less than once each way. */
export function periodOf(clip: SampledClip, node: number, isLoop: boolean): number | undefined {
  const { times, firstKeyed } = clip.motion.timeline;
  const swings = swingsOf(clip, node).map((frame) => times[frame]);
  if (swings.length > 2) return median(swings.slice(2).map((time, at) => time - swings[at]));
  // A loop's other swing may fall across its wrap.
  if (isLoop && swings.length > 0) return times[clip.frames - 1] - times[firstKeyed];
  return swings.length === 2 ? 2 * (swings[1] - swings[0]) : undefined;
}
