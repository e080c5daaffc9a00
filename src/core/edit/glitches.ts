import type { FrameRange } from '../base/series.js';
import type { Clip, Track } from '../formats/clip.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import type { Signal } from '../measure/signals.js';
import { slerp } from '../motion/interpolate.js';
import { editedTrack, replaceTracks } from './keys.js';

/** A signal that is out of line between two good frames. */
interface Spike {
  signal: Signal;
  between: FrameRange;
}

/** Redraws the frames between `from` and `to` on a Catmull-Rom curve through the sound frames on both sides. */
function redraw(source: Float32Array, size: number, [from, to]: number[], frame: number, out: Float32Array): void {
  const span = to - from;
  const share = (frame - from) / span;
  const last = source.length / size - 1;
  const read = (at: number, k: number): number => {
    let dot = 0;
    for (let part = 0; part < 4 && size === 4; part++) dot += source[at * 4 + part] * source[from * 4 + part];
    return source[at * size + k] * (dot < 0 ? -1 : 1);
  };
  for (let k = 0; k < size; k++) {
    const rise = read(to, k) - read(from, k);
    const leaving = from > 0 ? ((read(from, k) - read(from - 1, k)) * span * span + rise) / (span + 1) : rise;
    const arriving = to < last ? ((read(to + 1, k) - read(to, k)) * span * span + rise) / (span + 1) : rise;
    out[k] =
      read(from, k) +
      rise * share * share * (3 - 2 * share) +
      leaving * share * (share - 1) ** 2 +
      arriving * share * share * (share - 1);
  }
  if (size === 4) out.set(out.map((value) => value / Math.hypot(...out)));
}

export function smoothSpikes({ motion }: SampledClip, spikes: Spike[]): Clip {
  const tracks = [...new Set(spikes.map(({ signal }) => signal))].map((signal) => {
    const path = signal.isRotation ? 'rotation' : 'translation';
    const source = motion.channel(signal.node, path)?.values as Float32Array;
    const own = spikes.filter((spike) => spike.signal === signal);
    return editedTrack(motion, signal.node, path, (value, frame) => {
      const spike = own.find(({ between }) => frame > between[0] && frame < between[1]);
      if (spike) redraw(source, value.length, spike.between, frame, value);
    });
  });
  return replaceTracks(motion.clip, tracks);
}

/** Replaces each key that is not finite by what its sound neighbours give. A track with no sound key is left. */
export function replaceBrokenKeys(clip: Clip): Clip {
  const tracks = clip.tracks.map((track): Track => {
    const { times } = track;
    const width = track.values.length / times.length;
    const isSound = (key: number): boolean => {
      const value = track.values.subarray(key * width, (key + 1) * width);
      return (
        Number.isFinite(times[key]) &&
        value.every(Number.isFinite) &&
        (track.path !== 'rotation' || value.some((part) => part !== 0))
      );
    };
    const sound = [...times.keys()].filter(isSound);
    if (sound.length === times.length || sound.length === 0) return track;
    // A cubic key or a key with no time cannot be redrawn, and is dropped.
    const kept = [...times.keys()].filter(
      (key) => isSound(key) || (Number.isFinite(times[key]) && track.interpolation !== 'CUBICSPLINE'),
    );
    const values = new Float32Array(kept.length * width);
    let next = 0;
    for (const [at, key] of kept.entries()) {
      while (next < sound.length - 1 && sound[next] < key) next++;
      const to = sound[next];
      const from = to > key ? (sound[next - 1] ?? to) : to;
      const share =
        from === to || track.interpolation === 'STEP' ? 0 : (times[key] - times[from]) / (times[to] - times[from]);
      if (share > 0 && track.path === 'rotation')
        slerp(values, at * width, track.values, from * width, to * width, share);
      else
        for (let k = 0; k < width; k++)
          values[at * width + k] = track.values[from * width + k] * (1 - share) + track.values[to * width + k] * share;
    }
    return { ...track, times: Float32Array.from(kept, (key) => times[key]), values };
  });
  return { ...clip, tracks };
}
