import { lazy } from '../base/lazy.js';
import type { Clip, Keys, OtherTrack, Track } from '../formats/clip.js';
import { notesIn, withNotes } from '../formats/notes.js';
import { sampleTrack } from '../motion/interpolate.js';
import { moveEvents } from './events.js';
import { firstKeyOf, rekeyed, withTracks } from './keys.js';

/** Seconds within which a key is on the cut. */
const ON_CUT = 1e-4;

/** A cubic curve's slope, a second, as it arrives at `time` (side 0) or leaves it (side 2, as a key stores them). */
function slopeAt({ times, values, size }: Keys, time: number, side: 0 | 2): number[] {
  const key = times.findLastIndex((own) => (side === 0 ? own < time - ON_CUT : own <= time + ON_CUT));
  if (key < 0 || key === times.length - 1) return Array(size).fill(0);
  const span = times[key + 1] - times[key];
  const t = (time - times[key]) / span;
  return Array.from({ length: size }, (_, k) => {
    const [start, leaving, arriving, end] = [1, 2, 3, 4].map((row) => values[(key * 3 + row) * size + k]);
    return (6 * t * (1 - t) * (end - start)) / span + leaving * (1 - t) * (1 - 3 * t) + arriving * t * (3 * t - 2);
  });
}

/** A piece of a cubic is a cubic, so a key with the curve's own value and slope changes nothing. */
function splitCubic<Kind extends Track | OtherTrack>(track: Kind, times: Float32Array): Kind {
  const points = sampleTrack(track, times);
  const keys = [...times].flatMap((time, at) => [
    ...slopeAt(track, time, 0),
    ...points.subarray(at * track.size, (at + 1) * track.size),
    ...slopeAt(track, time, 2),
  ]);
  const cut = { ...track, times, values: Float32Array.from(keys) };
  // glTF gives a cubic track two keys at least.
  return times.length > 1 ? cut : rekeyed(track, times);
}

/** A step that lies a rounding error after one of `times` counts as on it. */
export function rekeyedSteps<Kind extends Track | OtherTrack>(track: Kind, times: Float32Array): Kind {
  const justAfter = times.map((time) => time + ON_CUT);
  return { ...rekeyed(track, justAfter), times };
}

function cutTrack<Kind extends Track | OtherTrack>(track: Kind, from: number, to: number): Kind {
  const { times, interpolation } = track;
  if (times[0] >= from - ON_CUT / 10 && times[times.length - 1] <= to + ON_CUT / 10) return track;
  const first = Math.min(Math.max(from, times[0]), to);
  const inside = times.filter((time) => time > first + ON_CUT && time < to - ON_CUT);
  const kept = Float32Array.from(new Set([first, ...inside, to].map(Math.fround)));
  if (interpolation === 'CUBICSPLINE') return splitCubic(track, kept);
  return interpolation === 'STEP' ? rekeyedSteps(track, kept) : rekeyed(track, kept);
}

function keysBetween(clip: Clip, from: number, to: number, start: number): Clip {
  const shifted = lazy((times: Float32Array) => times.map((time) => Math.max(time - from, 0) + start));
  const slice = <Kind extends Track | OtherTrack>(track: Kind): Kind => {
    const cut = cutTrack(track, from, to);
    return { ...cut, times: shifted(cut.times) };
  };
  return withTracks(clip, clip.tracks.map(slice), clip.otherTracks.map(slice));
}

/**
 * The same action without the idle or stray frames outside two times, moved to start at `start`. A loop stays one, and an
 * event on a frame that goes moves to the nearest that stays.
 */
export function sliceClip(clip: Clip, from: number, to: number, start = 0): Clip {
  return moveEvents(
    clip,
    keysBetween(clip, from, to, start),
    (time) => Math.min(Math.max(time, from), to) - from + start,
  );
}

/** A part of a clip, as a clip of its own. Events outside it are dropped. */
export function cutClip(clip: Clip, from: number, to: number): Clip {
  const moved = moveEvents(clip, keysBetween(clip, from, to, 0), (time) => time - from);
  // A part of a loop is no loop. The wait before its first key is no part of it.
  const isPart = from > firstKeyOf(clip) + ON_CUT || to < clip.duration - ON_CUT;
  return isPart && notesIn(clip.attached?.extras).loop ? withNotes(moved, { loop: false }) : moved;
}
