import type { Clip, OtherTrack, Track } from '../formats/clip.js';
import { trackMoves } from '../measure/keys.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { seamOf } from '../profile/seam.js';
import { moveEvents } from './events.js';
import { rekeyed, withTracks } from './keys.js';
import { tidyQuaternions } from './quaternions.js';

/** The share of a frame by which an event on the new first frame may be stored before it, through rounding. */
const ON_FRAME = 0.01;

/**
 * The same loop, starting `frames` later in its cycle. Its travel, which must be straight, starts where it did.
 * `isClosed` says that its last frame repeats its first.
 */
export function shiftPhase(clip: SampledClip, frames: number, isClosed = !seamOf(clip).lacksClosingFrame): Clip {
  const { motion, fps } = clip;
  const keys = { ...motion.clip, declaredFps: fps };
  const times = motion.timeline.times.slice(motion.timeline.firstKeyed);
  const last = times.length - 1;
  const period = isClosed ? last : last + 1;
  const shift = <Kind extends Track | OtherTrack>(track: Kind): Kind => {
    if (!trackMoves(track)) return track;
    const { size } = track;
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
  const newTime = (time: number): number => {
    const earlier = time - frames / fps;
    return earlier < times[0] - ON_FRAME / fps ? Math.min(earlier + period / fps, keys.duration) : earlier;
  };
  const shifted = withTracks(keys, keys.tracks.map(shift), keys.otherTracks.map(shift));
  return moveEvents(keys, tidyQuaternions(shifted), newTime);
}
