import { lazy } from '../base/lazy.js';
import type { Clip, Track } from '../formats/clip.js';
import { sampleTrack } from './interpolate.js';
import { forwardKinematics } from './kinematics.js';
import { MATRIX, type Model, POSE, POSE_OFFSET } from './model.js';
import { inferTimeline, type Timeline } from './timeline.js';

/** One property of one node, on every frame. */
export interface Channel {
  node: number;
  path: Track['path'];
  size: number;
  /** `size` numbers a frame, in the parent's space. May be the track's own array: do not write to it. */
  values: Float32Array;
  /** Whether it changes at all during the clip. */
  moves: boolean;
}

const PATHS = { translation: 0, rotation: 1, scale: 2, weights: 3 };
/** The most numbers of world matrices that are kept: 16 MB for one clip, and 64 MB for all the clips of a model. */
const [MOST_KEPT, MOST_KEPT_IN_ALL] = [2_000_000, 8_000_000];

/** The world matrices of each frame, for the motions of a model that were last evaluated. */
const keptOf = lazy((_: Model) => ({ numbers: 0, holders: [] as { worlds?: Float64Array[] }[] }));

/**
 * A clip evaluated on every frame. A long take keeps only its local channels and world positions, and recomputes world
 * matrices, four times the size, on request. That lets an hour fit in memory.
 */
export class Motion {
  readonly model: Model;
  readonly clip: Clip;
  readonly timeline: Timeline;
  readonly fps: number;
  readonly frames: number;
  readonly channels: Channel[];
  readonly #byTarget = new Map<number, Channel>();
  readonly #moving: Channel[];
  readonly #pose: Float64Array;
  readonly #world: Float64Array;
  readonly #kept: { worlds?: Float64Array[] } = {};
  #positions?: Float32Array;

  constructor(model: Model, clip: Clip, timeline: Timeline = inferTimeline(model, clip)) {
    this.model = model;
    this.clip = clip;
    this.timeline = timeline;
    this.fps = timeline.fps;
    this.frames = timeline.times.length;
    for (const track of clip.tracks) {
      const { node, path, size } = track;
      const values = sampleTrack(track, timeline.times);
      let moves = false;
      for (let at = size; at < values.length && !moves; at++) moves = values[at] !== values[at - size];
      this.#byTarget.set(node * 4 + PATHS[path], { node, path, size, values, moves });
    }
    this.channels = [...this.#byTarget.values()];
    this.#moving = this.channels.filter((channel) => channel.moves);
    this.#pose = model.rig.rest.slice();
    this.#world = new Float64Array(model.rig.parents.length * MATRIX);
    this.#apply(this.channels, 0);
  }

  channel(node: number, path: Track['path']): Channel | undefined {
    return this.#byTarget.get(node * 4 + PATHS[path]);
  }

  /** The local pose of a frame. The array is reused by the next call, and by `worldAt` and `path`. */
  poseAt(frame: number): Float64Array {
    this.#apply(this.#moving, frame);
    return this.#pose;
  }

  /** World matrices of a frame. The array may be reused by the next call, and must not be written to. */
  worldAt(frame: number): Float64Array {
    const { parents } = this.model.rig;
    const size = this.#world.length;
    if (!this.#kept.worlds && this.frames * size <= MOST_KEPT) {
      const all = new Float64Array(this.frames * size);
      const kept = keptOf(this.model);
      for (kept.numbers += all.length; kept.numbers > MOST_KEPT_IN_ALL; ) {
        const oldest = kept.holders.shift() ?? {};
        kept.numbers -= (oldest.worlds?.length ?? 0) * size;
        oldest.worlds = undefined;
      }
      kept.holders.push(this.#kept);
      this.#kept.worlds = Array.from({ length: this.frames }, (_, at) =>
        forwardKinematics(parents, this.poseAt(at), all.subarray(at * size, (at + 1) * size)),
      );
    }
    return this.#kept.worlds?.[frame] ?? forwardKinematics(parents, this.poseAt(frame), this.#world);
  }

  /** Morph weights of a node on a frame, if the clip drives them. */
  weightsAt(node: number, frame: number): Float32Array | undefined {
    const channel = this.channel(node, 'weights');
    return channel?.values.subarray(frame * channel.size, (frame + 1) * channel.size);
  }

  /** World position of one node on every frame, xyz. */
  path(node: number): Float32Array {
    this.#positions ??= this.#trace();
    return this.#positions.subarray(node * this.frames * 3, (node + 1) * this.frames * 3);
  }

  #trace(): Float32Array {
    const nodes = this.model.rig.parents.length;
    const positions = new Float32Array(nodes * this.frames * 3);
    for (let frame = 0; frame < this.frames; frame++) {
      const world = this.worldAt(frame);
      for (let node = 0; node < nodes; node++) {
        const to = (node * this.frames + frame) * 3;
        positions[to] = world[node * MATRIX + 3];
        positions[to + 1] = world[node * MATRIX + 7];
        positions[to + 2] = world[node * MATRIX + 11];
      }
    }
    return positions;
  }

  #apply(channels: Channel[], frame: number): void {
    for (const { node, path, size, values } of channels) {
      if (path === 'weights') continue;
      const to = node * POSE + POSE_OFFSET[path];
      for (let k = 0; k < size; k++) this.#pose[to + k] = values[frame * size + k];
    }
  }
}
