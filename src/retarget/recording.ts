import { heldTrack } from '../edit/keys.js';
import { keepInHemisphere } from '../formats/gltf/build.js';
import { type Clip, POSE, POSE_OFFSET, type Rig, type Track } from '../motion/model.js';
import type { Motion } from '../motion/motion.js';

/** Collects a pose for each frame of a source clip into a clip for the target. */
export class Recording {
  readonly #source: Motion;
  readonly #rig: Rig;
  readonly #tracks: Track[];

  constructor(source: Motion, rig: Rig, rotated: number[], moved: number[]) {
    this.#source = source;
    this.#rig = rig;
    const { times } = source.timeline;
    this.#tracks = [
      ...rotated.map((node) => heldTrack(node, 'rotation', [0, 0, 0, 1], times)),
      ...moved.map((node) => heldTrack(node, 'translation', [0, 0, 0], times)),
    ];
  }

  record(frame: number, pose: Float64Array): void {
    for (const { node, path, size, values } of this.#tracks) {
      const from = node * POSE + POSE_OFFSET[path as 'rotation'];
      for (let k = 0; k < size; k++) values[frame * size + k] = pose[from + k];
    }
  }

  /** The clip starts where the source's keys do, and has no track that only repeats the rest pose. */
  finish(): Clip {
    const { clip, timeline, fps } = this.#source;
    const times = timeline.times.subarray(timeline.firstKeyed);
    const tracks = this.#tracks.flatMap((track, at) => {
      const values = track.values.subarray(timeline.firstKeyed * track.size);
      if (track.path === 'rotation') keepInHemisphere(values);
      const rest = track.node * POSE + POSE_OFFSET[track.path as 'rotation'];
      const atRest = values.every((value, k) => Math.abs(value - this.#rig.rest[rest + (k % track.size)]) < 1e-6);
      return atRest && at < this.#tracks.length - 1 ? [] : { ...track, times, values };
    });
    return { name: clip.name, duration: clip.duration, declaredFps: fps, unboundTracks: 0, tracks };
  }
}
