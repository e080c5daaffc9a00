import { lazy } from '../base/lazy.js';
import { perBody } from '../motion/bodies-seen.js';
import type { Model, Part } from '../motion/model.js';
import { topologyOf } from '../motion/topology.js';

/** Engines divide weights by their sum, however small it is. */
const NO_WEIGHT = 1e-7;

/** Per skinned part that has some, the drawn vertices whose weights sum to nothing. Copies of a vertex count once. */
export const unweightedOf = perBody((model: Model): { part: Part; vertices: Uint32Array }[] =>
  model.parts.flatMap((part) => {
    if (!part.skinning) return [];
    const { width, weights } = part.skinning;
    const vertices = topologyOf(part).vertices.filter((vertex) => {
      let sum = 0;
      for (let at = vertex * width; at < (vertex + 1) * width; at++) sum += weights[at];
      return sum < NO_WEIGHT;
    });
    return vertices.length > 0 ? [{ part, vertices }] : [];
  }),
);

/** The share of a vertex's weight at which it goes wherever one joint does. */
const WHOLE_WEIGHT = 0.9;

/** The nodes that hold nearly all the weight of some vertex of a part. */
export const pinningNodesOf = lazy(({ skinning }: Part): Set<number> => {
  const nodes = new Set<number>();
  if (!skinning) return nodes;
  const { width, slots, weights, skin } = skinning;
  for (let from = 0; from < weights.length; from += width) {
    let sum = 0;
    for (let at = from; at < from + width; at++) sum += weights[at];
    for (let at = from; at < from + width; at++) if (weights[at] > WHOLE_WEIGHT * sum) nodes.add(skin.nodes[slots[at]]);
  }
  return nodes;
});

/** The nodes that a vertex follows, with weights that sum to one. As in three.js, one with none follows the first joint. */
export function influencesOf({ skinning, node }: Part, vertex: number): [node: number, weight: number][] {
  if (!skinning) return [[node, 1]];
  const { skin, width, slots } = skinning;
  const weights = [...skinning.weights.subarray(vertex * width, (vertex + 1) * width)];
  const sum = weights.reduce((all, weight) => all + weight, 0);
  if (sum === 0) return [[skin.nodes[0], 1]];
  return weights.flatMap((weight, k) => (weight > 0 ? [[skin.nodes[slots[vertex * width + k]], weight / sum]] : []));
}
