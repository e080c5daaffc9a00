import { perBody } from './bodies-seen.js';
import { type Bone, type Cluster, clusterParts } from './clusters.js';
import { skinLeast } from './kernel.js';
import { MATRIX, type Model, type Part } from './model.js';
import type { Motion } from './motion.js';

/** A world-space box. */
export interface Bounds {
  min: [number, number, number];
  max: [number, number, number];
}

/** The deformed vertex that lies furthest against a direction, and the cluster that it is in. */
export interface Extreme {
  value: number;
  cluster?: Cluster;
}

type MorphWeights = (node: number) => ArrayLike<number> | undefined;

/**
 * A model's meshes, deformed on demand along one world axis at a time.
 *
 * Extremes are exact although most vertices are never skinned: a skinned vertex is a weighted mean of its positions
 * under each of its bones, so it cannot lie beyond its cluster's box under all of those bones.
 */
export class Surface {
  readonly clusters: Cluster[];
  readonly bones: Bone[];
  /** Per part, the bone of its skin's first slot, or its only bone. */
  readonly firstBones: Map<Part, number>;
  /** One row of each bone's skinning matrix: the row of the axis being measured. */
  readonly #rows: Float64Array;
  #weights: MorphWeights = () => undefined;
  #morphed = new Float32Array();

  constructor(model: Model) {
    ({ bones: this.bones, firstBones: this.firstBones, clusters: this.clusters } = clusterParts(model.parts));
    this.#rows = new Float64Array(this.bones.length * 4);
  }

  /** Poses the surface, to be measured along `axis` (0 to 2) times `sign`. */
  pose(world: Float64Array, weights: MorphWeights = () => undefined, axis = 1, sign = 1): this {
    this.#weights = weights;
    for (let bone = 0; bone < this.bones.length; bone++) {
      const { node, inverseBind } = this.bones[bone];
      const from = node * MATRIX + axis * 4;
      for (let k = 0; k < 4; k++) {
        const value =
          world[from] * inverseBind[k] + world[from + 1] * inverseBind[4 + k] + world[from + 2] * inverseBind[8 + k];
        this.#rows[bone * 4 + k] = sign * (k === 3 ? value + world[from + 3] : value);
      }
    }
    return this;
  }

  /** Poses the surface on a frame, to be measured by height. */
  poseFrame(motion: Motion, frame: number): this {
    return this.pose(motion.worldAt(frame), (node) => motion.weightsAt(node, frame));
  }

  /** The least coordinate in `clusters`. Trying the last frame's winner first lets nearly all others be pruned. */
  least(clusters: Cluster[], likely?: Cluster, atMost = Infinity): Extreme {
    const best: Extreme = { value: likely ? this.#skin(likely) : atMost, cluster: likely };
    for (const cluster of clusters) {
      if (cluster === likely || !this.#mayReach(cluster, best.value)) continue;
      const value = this.#skin(cluster);
      if (value < best.value) {
        best.value = value;
        best.cluster = cluster;
      }
    }
    return best;
  }

  /** Grows `bounds` to hold `clusters` in a pose. */
  grow(bounds: Bounds, world: Float64Array, weights?: MorphWeights, clusters = this.clusters): Bounds {
    for (let axis = 0; axis < 3; axis++) {
      for (const [sign, side] of [
        [1, bounds.min],
        [-1, bounds.max],
      ] as const) {
        this.pose(world, weights, axis, sign);
        for (const cluster of clusters) {
          if (!this.#mayReach(cluster, sign * side[axis])) continue;
          side[axis] = sign * Math.min(sign * side[axis], this.#skin(cluster));
        }
      }
    }
    return bounds;
  }

  #morphWeights({ part }: Cluster): ArrayLike<number> {
    return this.#weights(part.node) ?? part.restWeights;
  }

  #mayReach(cluster: Cluster, limit: number): boolean {
    const { box, boneSet, morphs } = cluster;
    const rows = this.#rows;
    let slack = 0;
    if (morphs.length > 0) {
      const weights = this.#morphWeights(cluster);
      for (const { target, reach } of morphs) slack += Math.abs(weights[target] ?? 0) * reach;
    }
    for (let at = 0; at < boneSet.length; at++) {
      const row = boneSet[at] * 4;
      let least = rows[row + 3];
      for (let k = 0; k < 3; k++) least += rows[row + k] * box[k] - Math.abs(rows[row + k]) * (box[k + 3] + slack);
      if (least < limit) return true;
    }
    return false;
  }

  #morph(cluster: Cluster): Float32Array {
    const { positions, morphs } = cluster;
    if (morphs.length === 0) return positions;
    if (this.#morphed.length < positions.length) this.#morphed = new Float32Array(positions.length);
    const weights = this.#morphWeights(cluster);
    this.#morphed.set(positions);
    for (const { target, offsets } of morphs) {
      const weight = weights[target];
      for (let at = 0; weight && at < offsets.length; at++) this.#morphed[at] += weight * offsets[at];
    }
    return this.#morphed;
  }

  #skin(cluster: Cluster): number {
    return skinLeast(this.#rows, cluster, this.#morph(cluster));
  }
}

export const surfaceOf = perBody((model: Model): Surface => new Surface(model));

export function emptyBounds(): Bounds {
  return { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
}

/** Grows `bounds` to hold the origins of `nodes`. */
export function growByNodes(bounds: Bounds, world: Float64Array, nodes: Iterable<number>): Bounds {
  for (const node of nodes) {
    for (let axis = 0; axis < 3; axis++) {
      const value = world[node * MATRIX + axis * 4 + 3];
      if (value < bounds.min[axis]) bounds.min[axis] = value;
      if (value > bounds.max[axis]) bounds.max[axis] = value;
    }
  }
  return bounds;
}

/** The box around the meshes on the given frames, or around the joints where there is no mesh. */
export function animatedBounds(motion: Motion, frames: Iterable<number> = motion.timeline.times.keys()): Bounds {
  const { model } = motion;
  const bounds = emptyBounds();
  for (const frame of frames) {
    const world = motion.worldAt(frame);
    if (model.parts.length === 0) growByNodes(bounds, world, model.rig.joints);
    else surfaceOf(model).grow(bounds, world, (node) => motion.weightsAt(node, frame));
  }
  return bounds;
}
