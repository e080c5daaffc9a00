import type { Vector3 } from '../base/algebra.js';
import { MATRIX, type Model, type Part } from './model.js';
import { poseBones, skinVertex } from './skinning.js';
import { surfaceOf } from './surface.js';

/** Deforms chosen vertices of a model's parts, morph targets included. */
export class PosedSurface {
  readonly #model: Model;
  readonly #matrices: Float64Array;
  readonly #point = new Float64Array(3);
  #weights: (node: number) => ArrayLike<number> | undefined = () => undefined;

  constructor(model: Model) {
    this.#model = model;
    this.#matrices = new Float64Array(surfaceOf(model).bones.length * MATRIX);
  }

  pose(world: Float64Array, weights: (node: number) => ArrayLike<number> | undefined = () => undefined): this {
    const { bones } = surfaceOf(this.#model);
    poseBones(bones, [...bones.keys()], world, this.#matrices);
    this.#weights = weights;
    return this;
  }

  /** World positions, xyz, at each vertex's own place in `out`. By default, of every vertex. */
  positions(part: Part, vertices?: Iterable<number>, out = new Float64Array(part.positions.length)): Float64Array {
    const firstBone = surfaceOf(this.#model).firstBones.get(part) ?? 0;
    const morphed = this.#morph(part);
    for (const vertex of vertices ?? Array(part.positions.length / 3).keys())
      skinVertex(morphed, vertex, firstBone, this.#matrices, out, vertex * 3);
    return out;
  }

  /** The world position of one vertex, before morphing. */
  vertex(part: Part, vertex: number, out: Vector3): Vector3 {
    skinVertex(part, vertex, surfaceOf(this.#model).firstBones.get(part) ?? 0, this.#matrices, this.#point, 0);
    return out.fromArray(this.#point);
  }

  #morph(part: Part): Part {
    const weights = this.#weights(part.node) ?? part.restWeights;
    if (!part.morphs.some((_, target) => weights[target])) return part;
    const positions = part.positions.slice();
    for (const [target, offsets] of part.morphs.entries()) {
      const weight = weights[target];
      for (let at = 0; weight && offsets && at < offsets.length; at++) positions[at] += weight * offsets[at];
    }
    return { ...part, positions };
  }
}
