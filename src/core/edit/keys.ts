import { Matrix3, Quaternion, Vector3 } from '../base/algebra.js';
import type { Clip, OtherTrack, Track } from '../formats/clip.js';
import { isRotation, sampleTrack } from '../motion/interpolate.js';
import { matrixAt, rotationAt } from '../motion/kinematics.js';
import { POSE, POSE_OFFSET, type Rig } from '../motion/model.js';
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
  const values = new Float32Array(times.length * value.length).map((_, at) => value[at % value.length]);
  return { node, path, interpolation: 'LINEAR', times, values, size: value.length };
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
