import { lazy } from '../base/lazy.js';
import type { Clip, OtherTrack, Track } from '../formats/clip.js';
import { rekeyed, withTracks } from './keys.js';

/** Keys a second for a cubic curve that is cut between keys, and so needs keys of its own to keep its shape. */
const CUBIC_RATE = 60;
/** Seconds within which a key is on the cut. */
const ON_CUT = 1e-4;

function cutTrack<Kind extends Track | OtherTrack>(track: Kind, from: number, to: number): Kind {
  const { times } = track;
  if (times[0] >= from - ON_CUT / 10 && times[times.length - 1] <= to + ON_CUT / 10) return track;
  const first = Math.min(Math.max(from, times[0]), to);
  const inner =
    track.interpolation === 'CUBICSPLINE'
      ? Array.from({ length: Math.ceil((to - from) * CUBIC_RATE) }, (_, at) => from + at / CUBIC_RATE)
      : [...times];
  const inside = inner.filter((time) => time > first + ON_CUT && time < to - ON_CUT);
  return rekeyed(track, Float32Array.from(new Set([first, ...inside, to])));
}

/** The part of a clip between two times, moved to start at `start`. Keys inside it are kept as they are. */
export function sliceClip(clip: Clip, from: number, to: number, start = 0): Clip {
  const shifted = lazy((times: Float32Array) => times.map((time) => Math.max(time - from, 0) + start));
  const slice = <Kind extends Track | OtherTrack>(track: Kind): Kind => {
    const cut = cutTrack(track, from, to);
    return { ...cut, times: shifted(cut.times) };
  };
  return withTracks(clip, clip.tracks.map(slice), clip.otherTracks.map(slice));
}
