import type { Clip, Track } from '../formats/clip.js';

/** Lengths this near 1 are float noise, or 16-bit quantization. */
const UNIT_ENOUGH = 5e-4;

function tidyTrack(track: Track): Track {
  const width = track.values.length / track.times.length;
  // A cubic key's value is the middle of its three, and its tangents scale with it.
  const middle = (width - 4) / 2;
  const values = track.values.slice();
  let changed = false;
  for (let at = middle; at < values.length; at += width) {
    let dot = 0;
    let length = 0;
    for (let k = 0; k < 4; k++) {
      dot += values[at + k] * (values[at + k - width] ?? 0);
      length += values[at + k] ** 2;
    }
    const factor =
      (dot < 0 ? -1 : 1) / (length > 0 && Math.abs(Math.sqrt(length) - 1) > UNIT_ENOUGH ? Math.sqrt(length) : 1);
    if (factor === 1) continue;
    for (let k = at - middle; k < at - middle + width; k++) values[k] *= factor;
    changed = true;
  }
  return changed ? { ...track, values } : track;
}

/** Rotation keys at unit length, each in the hemisphere of the one before. Tracks that already are stay the same objects. */
export function tidyQuaternions(clip: Clip): Clip {
  return { ...clip, tracks: clip.tracks.map((track) => (track.path === 'rotation' ? tidyTrack(track) : track)) };
}
