import { Matrix3, Quaternion, Vector3 } from '../base/algebra.js';
import type { Clip, OtherTrack, Track } from '../formats/clip.js';
import { isRotation, sampleTrack } from '../motion/interpolate.js';
import { matrixAt, rotationAt } from '../motion/kinematics.js';
import { keyValue, POSE, POSE_OFFSET, type Rig } from '../motion/model.js';
import type { Motion } from '../motion/motion.js';

// Edits return new clips and tracks. Arrays are shared between tracks and with the document, so none is written to.

export type PosePath = keyof typeof POSE_OFFSET;

export function withTracks(clip: Clip, tracks: Track[], otherTracks = clip.otherTracks): Clip {
  const ends = [...tracks, ...otherTracks].map(({ times }) => times[times.length - 1]);
  return { ...clip, tracks, otherTracks, duration: ends.reduce((last, end) => Math.max(last, end), 0) };
}

/** Puts each of `changed` in place of the track that drives the same thing, or after the others. */
export function replaceTracks(clip: Clip, changed: Track[]): Clip {
  const same = (a: Track, b: Track): boolean => a.node === b.node && a.path === b.path;
  const kept = clip.tracks.map((track) => {
    const replacement = changed.findLast((other) => same(track, other));
    return replacement ? { ...replacement, attached: track.attached } : track;
  });
  return { ...clip, tracks: [...kept, ...changed.filter((track) => !clip.tracks.some((other) => same(track, other)))] };
}

export function restValue(rig: Rig, node: number, path: PosePath): Float64Array {
  const from = node * POSE + POSE_OFFSET[path];
  return rig.rest.subarray(from, from + (path === 'rotation' ? 4 : 3));
}

export function heldTrack(node: number, path: Track['path'], value: ArrayLike<number>, times: Float32Array): Track {
  const values = new Float32Array(times.length * value.length);
  for (let k = 0; k < value.length; k++) for (let at = k; at < values.length; at += value.length) values[at] = value[k];
  return { node, path, interpolation: 'LINEAR', times, values, size: value.length };
}

/** Seconds at which the first of a clip's tracks starts. */
export function firstKeyOf({ tracks, duration }: Clip): number {
  return tracks.reduce((first, { times }) => Math.min(first, times[0]), duration);
}

/** Key times for a track that is held through a clip. One that began at 0 would put a pause before a clip that starts later. */
export function endsOf(clip: Clip): Float32Array {
  return Float32Array.from(new Set([firstKeyOf(clip), clip.duration]));
}

/** The track with one more key, which holds its last value until `time`. */
function heldUntil(track: Track, time: number): Track {
  const { times, values, size, interpolation } = track;
  const [last, flat] = [keyValue(track, times.length - 1), new Float32Array(size)];
  const longer =
    interpolation === 'CUBICSPLINE'
      ? [...values.subarray(0, -size), ...flat, ...flat, ...last, ...flat]
      : [...values, ...last];
  return { ...track, times: Float32Array.from([...times, time]), values: Float32Array.from(longer) };
}

/** A clip that has lost tracks, made to last as long as it did. glTF stores no length but that of the longest track. */
export function keepLength(rig: Rig, clip: Clip): Clip {
  const { tracks, otherTracks, duration } = clip;
  if ([...tracks, ...otherTracks].some(({ times }) => times[times.length - 1] >= Math.fround(duration))) return clip;
  const [first, ...others] = tracks;
  if (first) return { ...clip, tracks: [heldUntil(first, duration), ...others] };
  // A scale at rest is the track least likely to fight with another clip that plays at the same time.
  const [joint = 0] = rig.joints;
  const times = Float32Array.from(new Set([0, duration]));
  return { ...clip, tracks: [heldTrack(joint, 'scale', restValue(rig, joint, 'scale'), times)] };
}

/** Changes one key's value, or one tangent of a cubic key, in place. */
export type KeyEdit = (value: Float32Array, isTangent: boolean) => void;

/** A copy of a track with `edit` applied to each key's value, and to its tangents if it is cubic. */
export function mapKeys<Kind extends Track | OtherTrack>(track: Kind, edit: KeyEdit): Kind {
  const { size, interpolation } = track;
  const values = track.values.slice();
  for (let row = 0; row < values.length / size; row++)
    edit(values.subarray(row * size, (row + 1) * size), interpolation === 'CUBICSPLINE' && row % 3 !== 1);
  return { ...track, values };
}

/** A track keyed anew on `times`. */
export function rekeyed<Kind extends Track | OtherTrack>(track: Kind, times: Float32Array): Kind {
  const values = sampleTrack(track, times).slice();
  for (let at = 0; track.interpolation === 'CUBICSPLINE' && isRotation(track) && at < values.length; at += 4) {
    new Quaternion().fromArray(values, at).normalize().toArray(values, at);
  }
  return { ...track, times, values, interpolation: track.interpolation === 'STEP' ? 'STEP' : 'LINEAR' };
}

/** One property keyed on every frame from the clip's first key, with `edit` applied in place to each frame's value. */
export function editedTrack(
  motion: Motion,
  node: number,
  path: Track['path'],
  edit: (value: Float32Array, frame: number) => void,
): Track {
  const { firstKeyed, times: all } = motion.timeline;
  const times = all.subarray(firstKeyed);
  const existing = motion.clip.tracks.findLast((track) => track.node === node && track.path === path);
  const track = existing
    ? rekeyed(existing, times)
    : heldTrack(node, path, restValue(motion.model.rig, node, path as PosePath), times);
  for (let key = 0; key < times.length; key++)
    edit(track.values.subarray(key * track.size, (key + 1) * track.size), key + firstKeyed);
  return track;
}

/** A node's translation track with the node moved by a world-space offset on each frame. */
export function movedInWorld(motion: Motion, node: number, offset: (frame: number) => Vector3): Track {
  const parent = motion.model.rig.parents[node];
  return editedTrack(motion, node, 'translation', (value, frame) => {
    const local = offset(frame).clone();
    if (parent >= 0) local.applyMatrix3(new Matrix3().setFromMatrix4(matrixAt(motion.worldAt(frame), parent)).invert());
    local.add(new Vector3().fromArray(value)).toArray(value);
  });
}

/** A node's rotation track with the node turned by a world-space rotation on each frame. */
export function turnedInWorld(motion: Motion, node: number, turn: (frame: number) => Quaternion): Track {
  const parent = motion.model.rig.parents[node];
  return editedTrack(motion, node, 'rotation', (value, frame) => {
    const above = parent < 0 ? new Quaternion() : rotationAt(motion.worldAt(frame), parent);
    above
      .clone()
      .invert()
      .multiply(turn(frame))
      .multiply(above)
      .multiply(new Quaternion().fromArray(value))
      .toArray(value);
  });
}
