import { editedTrack, replaceTracks } from '../../edit/keys.js';
import type { Clip } from '../../formats/clip.js';
import { weightSeries } from '../../measure/morphs.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import type { MorphJump } from './jumps.js';
import { peaksOf } from './peaks.js';
import { isPercent, PERCENT } from './range.js';

/** Multiplies the keys of some targets of a node, and the tangents of cubic keys with them. */
function scaleWeights(clip: Clip, node: number, targets: number[], factor: number): Clip {
  const tracks = clip.tracks
    .filter((track) => track.node === node && track.path === 'weights')
    .map((track) => ({
      ...track,
      values: track.values.map((value, at) => (targets.includes(at % track.size) ? value * factor : value)),
    }));
  return replaceTracks(clip, tracks);
}

/** Brings weights that were keyed from 0 to 100 down to glTF's 0 to 1. */
export function fromPercent(clip: SampledClip): Clip {
  const peaks = peaksOf(clip);
  const inPercent = new Set(peaks.filter((peak) => isPercent(clip, peak)).map(({ mesh }) => mesh));
  let keys = clip.motion.clip;
  for (const mesh of inPercent) {
    // The mesh's other targets are on that scale too, unless they stay within the usual one.
    const targets = peaks.filter((peak) => peak.mesh === mesh && Math.abs(peak.weight) > 1).map(({ target }) => target);
    keys = scaleWeights(keys, mesh.node, targets, 1 / PERCENT.full);
  }
  return keys;
}

/** Draws a line across each spike, and spreads each seam over the clip. Steps have no one right answer, and stay. */
export function smoothWeights(clip: SampledClip, jumps: MorphJump[]): Clip {
  const { motion, stride } = clip;
  const [first, last] = [motion.timeline.firstKeyed, clip.frames - 1];
  const mendable = jumps.filter(({ shape }) => shape !== 'step');
  const tracks = [...new Set(mendable.map(({ mesh }) => mesh))].map((mesh) => {
    const mended = new Map<number, Float32Array>();
    for (const { target, shape, frame } of mendable.filter((jump) => jump.mesh === mesh)) {
      const series = mended.get(target) ?? weightSeries(clip, mesh, target);
      mended.set(target, series);
      if (shape === 'spike') bridge(series, Math.max(frame - stride, 0), Math.min(frame + stride, last));
      else close(series, first, last);
    }
    return editedTrack(motion, mesh.node, 'weights', (weights, frame) => {
      for (const [target, series] of mended) weights[target] = series[frame];
    });
  });
  return replaceTracks(motion.clip, tracks);
}

function bridge(series: Float32Array, from: number, to: number): void {
  for (let frame = from + 1; frame < to; frame++)
    series[frame] = series[from] + ((series[to] - series[from]) * (frame - from)) / (to - from);
}

/** Eases the last third of the clip towards its first weight, so that no weight leaves the range that it had. */
function close(series: Float32Array, first: number, last: number): void {
  const span = Math.max((last - first) / 3, 1);
  for (let frame = Math.ceil(last - span); frame <= last; frame++) {
    const share = 1 - (last - frame) / span;
    series[frame] += (series[first] - series[frame]) * share * share * (3 - 2 * share);
  }
}
