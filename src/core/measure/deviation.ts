import { lazy } from '../base/lazy.js';
import { LIMITS } from '../base/limits.js';
import type { Clip } from '../formats/clip.js';
import { matrixAt, restWorld } from '../motion/kinematics.js';
import { MATRIX, type Model } from '../motion/model.js';
import { Motion } from '../motion/motion.js';
import { surfaceOf } from '../motion/surface.js';
import { inferTimeline, keyTimes, type Timeline } from '../motion/timeline.js';
import { restBoxes } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { referencePosition } from '../rig/reference-pose.js';
import { sizeOf } from '../rig/size.js';

/** A joint with no skin of its own is measured this far out, as a share of the character's size. */
const LEAST_SHELL = 0.02;

/** Per node, how far its own skin lies from it, in the node's units. */
export const shellsOf = lazy((character: Character): Float64Array => {
  const { rig } = character.model;
  return Float64Array.from(rig.names, (_, node) => {
    const box = restBoxes(character).get(node);
    const own = referencePosition(character, node).toArray();
    const skin = box ? Math.hypot(...own.map((value, k) => Math.max(value - box.min[k], box.max[k] - value))) : 0;
    return (
      Math.max(skin, LEAST_SHELL * sizeOf(character).value) / (matrixAt(restWorld(rig), node).getMaxScaleOnAxis() || 1)
    );
  });
});

/** Per node with morphs, the furthest that each target moves a vertex at full weight, in world units. */
export const morphReachOf = lazy((model: Model): Map<number, number[]> => {
  const reaches = new Map<number, number[]>();
  for (const { part, morphs } of surfaceOf(model).clusters) {
    const scale = part.skinning ? 1 : matrixAt(restWorld(model.rig), part.node).getMaxScaleOnAxis();
    const own = reaches.get(part.node) ?? [];
    for (const { target, reach } of morphs) own[target] = Math.max(own[target] ?? 0, reach * scale);
    if (morphs.length > 0) reaches.set(part.node, own);
  }
  return reaches;
});

/** Every frame and every key between frames. A take too long to sample is followed on its keys. */
export function fullTimeline(model: Model, clip: Clip): Timeline {
  if (clip.duration > LIMITS.seconds.max)
    return { fps: clip.declaredFps ?? 30, times: keyTimes(clip), offGridKeys: [], firstKeyed: 0 };
  const timeline = inferTimeline(model, clip);
  return timeline.offGridKeys.length === 0
    ? timeline
    : { ...timeline, times: Float32Array.from([...timeline.times, ...timeline.offGridKeys]).sort() };
}

/** The furthest apart that two matrices put a node's origin, or a point `shell` along one of its axes. */
export function matrixGap(a: Float64Array, nodeA: number, b: Float64Array, nodeB: number, shell: number): number {
  const i = nodeA * MATRIX;
  const j = nodeB * MATRIX;
  const x = a[i + 3] - b[j + 3];
  const y = a[i + 7] - b[j + 7];
  const z = a[i + 11] - b[j + 11];
  let most = 0;
  for (let k = 0; k < 3; k++) {
    const dx = (a[i + k] - b[j + k]) * shell;
    const dy = (a[i + 4 + k] - b[j + 4 + k]) * shell;
    const dz = (a[i + 8 + k] - b[j + 8 + k]) * shell;
    // Of the two points on the axis, the one whose offset adds to the origin's.
    most = Math.max(most, dx * dx + dy * dy + dz * dz + 2 * Math.abs(x * dx + y * dy + z * dz));
  }
  return Math.sqrt(x * x + y * y + z * z + most);
}

/** Per node, the furthest that it or its skin strays in `candidate` from where `reference` has it, in world units. */
export function deviation(character: Character, reference: Motion, candidate: Clip, withSkin = true): Float64Array {
  const other = new Motion(character.model, candidate, reference.timeline);
  const shells = shellsOf(character);
  const worst = new Float64Array(shells.length);
  const morphs = [...morphReachOf(character.model)];
  for (let frame = 0; frame < reference.frames; frame++) {
    const [a, b] = [reference.worldAt(frame), other.worldAt(frame)];
    for (let node = 0; node < worst.length; node++)
      worst[node] = Math.max(worst[node], matrixGap(a, node, b, node, withSkin ? shells[node] : 0));
    for (const [node, reaches] of withSkin ? morphs : []) {
      const [own, others] = [reference.weightsAt(node, frame), other.weightsAt(node, frame)];
      if (own && others)
        worst[node] = Math.max(
          worst[node],
          reaches.reduce((sum, reach, target) => sum + reach * Math.abs(own[target] - others[target] || 0), 0),
        );
    }
  }
  return worst;
}

export function largest(values: Float64Array): number {
  return values.reduce((most, value) => Math.max(most, value), 0);
}
