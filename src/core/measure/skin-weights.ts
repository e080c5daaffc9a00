import { lazy } from '../base/lazy.js';
import type { Model, Part } from '../motion/model.js';
import { topologyOf } from '../motion/topology.js';

/** Engines divide weights by their sum, however small it is. */
const NO_WEIGHT = 1e-7;

/** Per skinned part that has some, the drawn vertices whose weights sum to nothing. Copies of a vertex count once. */
export const unweightedOf = lazy((model: Model): { part: Part; vertices: Uint32Array }[] =>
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
