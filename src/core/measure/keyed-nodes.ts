import { lazy } from '../base/lazy.js';
import type { Track } from '../formats/clip.js';
import { type Model, POSE, POSE_OFFSET } from '../motion/model.js';

/** Exporters key every node, moving or not. Keys that stay within this share of the rest value are such. */
const ROUNDING = 2e-3;

/** The nodes that some clip of the file takes from their rest pose. */
export interface KeyedNodes {
  /** In any way. */
  moved: Set<number>;
  /** By translation. */
  placed: Set<number>;
}

export const keyedNodesOf = lazy(({ rig, clips }: Model): KeyedNodes => {
  const keyed: KeyedNodes = { moved: new Set(), placed: new Set() };
  for (const track of clips.flatMap(({ tracks }) => tracks)) {
    const { node, path } = track;
    if (path === 'weights' || (path === 'translation' ? keyed.placed : keyed.moved).has(node)) continue;
    if (!leaves(track, rig.rest, node * POSE + POSE_OFFSET[path])) continue;
    keyed.moved.add(node);
    if (path === 'translation') keyed.placed.add(node);
  }
  return keyed;
});

function leaves({ values, size, interpolation }: Track, rest: Float64Array, from: number): boolean {
  const stride = interpolation === 'CUBICSPLINE' ? 3 * size : size;
  const tolerance = ROUNDING * (Math.abs(rest[from]) + Math.abs(rest[from + 1]) + Math.abs(rest[from + 2]) + 0.01);
  for (let at = stride === size ? 0 : size; at < values.length; at += stride) {
    let apart = 0;
    // A quaternion and its negation are one rotation.
    let opposed = size === 4 ? 0 : Infinity;
    for (let k = 0; k < size; k++) {
      apart += Math.abs(values[at + k] - rest[from + k]);
      opposed += Math.abs(values[at + k] + rest[from + k]);
    }
    if (Math.min(apart, opposed) > (size === 4 ? ROUNDING : tolerance)) return true;
  }
  return false;
}
