import { Matrix3, Quaternion, Vector3 } from '../base/algebra.js';
import { sampleTrack } from '../motion/interpolate.js';
import { matrixAt, rotationAt } from '../motion/kinematics.js';
import { type Clip, POSE, POSE_OFFSET, type Rig, type Track } from '../motion/model.js';
import type { Motion } from '../motion/motion.js';

// Edits return new clips and tracks. Arrays are shared between tracks and with the document, so none is written to.

export type PosePath = keyof typeof POSE_OFFSET;

export function withTracks(clip: Clip, tracks: Track[]): Clip {
  return { ...clip, tracks, duration: tracks.reduce((end, { times }) => Math.max(end, times[times.length - 1]), 0) };
}

/** Puts each of `changed` in place of the track that drives the same thing, or after the others. */
export function replaceTracks(clip: Clip, changed: Track[]): Clip {
  const same = (a: Track, b: Track): boolean => a.node === b.node && a.path === b.path;
  const kept = clip.tracks.map((track) => changed.findLast((other) => same(track, other)) ?? track);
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
export function rekeyed(track: Track, times: Float32Array): Track {
  const values = sampleTrack(track, times).slice();
  for (let at = 0; track.interpolation === 'CUBICSPLINE' && track.path === 'rotation' && at < values.length; at += 4) {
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

/** The part of a clip between two times, moved to start at `start`. Keys inside it are kept as they are. */
export function sliceClip(clip: Clip, from: number, to: number, start = 0): Clip {
  const shifted = new Map<Float32Array, Float32Array>();
  const tracks = clip.tracks.map((track) => {
    const { times } = track;
    const whole = times[0] >= from - 1e-5 && times[times.length - 1] <= to + 1e-5;
    const first = Math.min(Math.max(from, times[0]), to);
    // A cubic curve cut between keys needs keys of its own to keep its shape.
    const inner =
      track.interpolation === 'CUBICSPLINE'
        ? Array.from({ length: Math.ceil((to - from) * 60) }, (_, at) => from + at / 60)
        : [...times];
    const cut = whole
      ? track
      : rekeyed(
          track,
          Float32Array.from(new Set([first, ...inner.filter((time) => time > first + 1e-4 && time < to - 1e-4), to])),
        );
    if (!shifted.has(cut.times))
      shifted.set(
        cut.times,
        cut.times.map((time) => Math.max(time - from, 0) + start),
      );
    return { ...cut, times: shifted.get(cut.times) as Float32Array };
  });
  return withTracks(clip, tracks);
}
