import { perBody } from '../motion/bodies-seen.js';
import type { Model, Part } from '../motion/model.js';
import { nextCorner, topologyOf, weighAlike } from '../motion/topology.js';
import { skinBonesOf } from './skin-shape.js';

/** An edge across which less weight than this changes hands cannot stretch far, whatever the bones do. */
const LEAST_TRANSFER = 0.04;

/** Where the skin passes from one bone to another: the edges across which most weight moves between those two. */
export interface Join {
  bones: [number, number];
  /** The bone of their skin's first slot. */
  firstBone: number;
  /** Per part, two vertices an edge. */
  edges: Map<Part, number[]>;
  /** The most weight that changes hands across one edge, from 0 to 1. */
  transfer: number;
  /** A mesh-space box around the edges' midpoints: least xyz, then greatest xyz. */
  box: Float64Array;
}

export const joinsOf = perBody((model: Model): Join[] => {
  const { bones, firstBones } = skinBonesOf(model);
  const joins = new Map<number, Join>();
  const change = new WeightChange();
  for (const [part, firstBone] of firstBones) {
    if (!part.skinning) continue;
    const { corners } = topologyOf(part);
    for (let at = 0; at < corners.length; at++) {
      const from = corners[at];
      const to = corners[nextCorner(at)];
      // Two triangles run along an inner edge in opposite directions. A rim edge has two others that stretch with it.
      if (from > to || weighAlike(part, from, to)) continue;
      const { transfer, gaining, losing } = change.across(part.skinning, from, to);
      if (!(transfer >= LEAST_TRANSFER)) continue;
      const first = firstBone + Math.min(gaining, losing);
      const second = firstBone + Math.max(gaining, losing);
      let join = joins.get(first * bones.length + second);
      if (!join) {
        const box = new Float64Array(6).fill(Infinity, 0, 3).fill(-Infinity, 3);
        join = { bones: [first, second], firstBone, edges: new Map(), transfer: 0, box };
        joins.set(first * bones.length + second, join);
      }
      addEdge(join, part, from, to, transfer);
    }
  }
  return [...joins.values()];
});

function addEdge(join: Join, part: Part, from: number, to: number, transfer: number): void {
  const { edges, box } = join;
  if (!edges.get(part)?.push(from, to)) edges.set(part, [from, to]);
  join.transfer = Math.max(join.transfer, transfer);
  for (let k = 0; k < 3; k++) {
    const middle = (part.positions[from * 3 + k] + part.positions[to * 3 + k]) / 2;
    box[k] = Math.min(box[k], middle);
    box[k + 3] = Math.max(box[k + 3], middle);
  }
}

/** The difference between two vertices' normalised weights. One object serves every edge, to spare the collector. */
class WeightChange {
  /** All the weight that is gained. */
  transfer = 0;
  /** The slots that gain and lose most. */
  gaining = 0;
  losing = 0;
  /** Per slot; all zero between calls. */
  readonly #gains = new Float32Array(2 ** 16);

  across(skinning: NonNullable<Part['skinning']>, from: number, to: number): this {
    const { width, slots } = skinning;
    this.#add(skinning, from, -1);
    this.#add(skinning, to, 1);
    let most = 0;
    let least = 0;
    this.transfer = 0;
    for (let k = 0; k < 2 * width; k++) {
      const slot = slots[k < width ? from * width + k : (to - 1) * width + k];
      const gain = this.#gains[slot];
      this.#gains[slot] = 0;
      if (gain > 0) this.transfer += gain;
      if (gain > most) {
        most = gain;
        this.gaining = slot;
      } else if (gain < least) {
        least = gain;
        this.losing = slot;
      }
    }
    return this;
  }

  #add({ width, slots, weights }: NonNullable<Part['skinning']>, vertex: number, sign: number): void {
    let sum = 0;
    for (let at = vertex * width; at < (vertex + 1) * width; at++) sum += weights[at];
    if (sum === 0) this.#gains[0] += sign;
    else
      for (let at = vertex * width; at < (vertex + 1) * width; at++)
        this.#gains[slots[at]] += (sign * weights[at]) / sum;
  }
}
