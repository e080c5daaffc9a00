import { keepInHemisphere } from '../formats/baked-clip.js';
import type { Clip, Track } from '../formats/clip.js';
import { POSE, POSE_OFFSET, type Rig } from '../motion/model.js';
import type { Motion } from '../motion/motion.js';
import { heldTrack, type PosePath, restValue } from './keys.js';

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
    for (const { node, size, values } of this.#tracks) {
      const from = node * POSE + (size === 4 ? POSE_OFFSET.rotation : POSE_OFFSET.translation);
      for (let k = 0; k < size; k++) values[frame * size + k] = pose[from + k];
    }
  }

  /** They start where the source's keys do. */
  tracks(): Track[] {
    const { timeline } = this.#source;
    const times = timeline.times.subarray(timeline.firstKeyed);
    return this.#tracks.map((track) => {
      const values = track.values.subarray(timeline.firstKeyed * track.size);
      if (track.path === 'rotation') keepInHemisphere(values);
      return { ...track, times, values };
    });
  }

  /** The clip has no track that only repeats the rest pose, but for its last. */
  finish(): Clip {
    const { clip, fps } = this.#source;
    const tracks = this.tracks().filter(({ node, path, size, values }, at) => {
      const rest = restValue(this.#rig, node, path as PosePath);
      return at === this.#tracks.length - 1 || values.some((value, k) => Math.abs(value - rest[k % size]) >= 1e-6);
    });
    return {
      name: clip.name,
      duration: clip.duration,
      declaredFps: fps,
      otherTracks: [],
      attached: clip.attached,
      tracks,
    };
  }
}
