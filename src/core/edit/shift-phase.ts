import type { Clip, OtherTrack, Track } from '../formats/clip.js';
import { seamOf } from '../infer/seam.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { rekeyed, withTracks } from './keys.js';
import { tidyQuaternions } from './quaternions.js';

/** The same loop, starting `frames` later in its cycle. Its travel, which must be straight, starts where it did. */
export function shiftPhase(clip: SampledClip, frames: number): Clip {
  const { timeline, clip: keys } = clip.motion;
  const times = timeline.times.slice(timeline.firstKeyed);
  const last = times.length - 1;
  const period = last + Number(seamOf(clip).lacksClosingFrame);
  const shift = <Kind extends Track | OtherTrack>(track: Kind): Kind => {
    const { size } = track;
    if (track.values.every((value, at) => value === track.values[at % size])) return track;
    const sampled = rekeyed(track, times);
    const travel = (k: number): number =>
      track.path === 'translation' ? ((sampled.values[last * size + k] - sampled.values[k]) * period) / last : 0;
    const values = sampled.values.map((_, at) => {
      const [frame, k] = [Math.floor(at / size) + frames, at % size];
      const cycles = Math.floor(frame / period) - frames / period;
      return sampled.values[(frame % period) * size + k] + cycles * travel(k);
    });
    return { ...sampled, values };
  };
  return tidyQuaternions(withTracks(keys, keys.tracks.map(shift), keys.otherTracks.map(shift)));
}
