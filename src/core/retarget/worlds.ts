import { Quaternion } from '../base/algebra.js';
import { putRotation } from '../base/flat.js';
import { lazy } from '../base/lazy.js';
import { forwardKinematics, rotationAt } from '../motion/kinematics.js';
import { lineage, MATRIX, POSE, POSE_OFFSET } from '../motion/model.js';
import type { Motion } from '../motion/motion.js';

// A long take's world matrices are not kept, and legs are a fifth of a rig with fingers. So what is read again and again
// is worked out for the nodes that it needs.

/** Makes the function that gives a frame's world matrices. Only those of `wanted` are set; the caller may write to them. */
export function worldsOf(motion: Motion, wanted: number[]): (frame: number) => Float64Array {
  const { rig } = motion.model;
  const nodes = [...new Set(wanted.flatMap((node) => lineage(rig, node)))].sort((a, b) => a - b);
  const parents = Int32Array.from(nodes, (node) => nodes.indexOf(rig.parents[node]));
  const start = motion.poseAt(0);
  const pose = Float64Array.from(nodes.flatMap((node) => [...start.subarray(node * POSE, (node + 1) * POSE)]));
  const channels = motion.channels.flatMap(({ node, path, moves, size, values }) =>
    moves && path !== 'weights' && nodes.includes(node)
      ? { to: nodes.indexOf(node) * POSE + POSE_OFFSET[path], size, values }
      : [],
  );
  const places = wanted.map((node) => nodes.indexOf(node));
  const [few, world] = [nodes, rig.names].map(({ length }) => new Float64Array(length * MATRIX));
  return (frame) => {
    for (const { to, size, values } of channels) for (let k = 0; k < size; k++) pose[to + k] = values[frame * size + k];
    forwardKinematics(parents, pose, few);
    for (let at = 0; at < wanted.length; at++)
      for (let k = 0; k < MATRIX; k++) world[wanted[at] * MATRIX + k] = few[places[at] * MATRIX + k];
    return world;
  };
}

const rotationsOf = lazy((_: Motion) => new Map<number, Float32Array>());

/** Makes the function that gives a node's world rotation on a frame. Each call overwrites the last one's result. */
export function rotationCourse(motion: Motion, node: number): (frame: number) => Quaternion {
  const rotation = new Quaternion();
  const known = rotationsOf(motion).get(node);
  const values = known ?? new Float32Array(motion.frames * 4);
  if (!known) {
    const worldAt = worldsOf(motion, [node]);
    for (let frame = 0; frame < motion.frames; frame++)
      putRotation(values, frame * 4, rotationAt(worldAt(frame), node, rotation));
    rotationsOf(motion).set(node, values);
  }
  return (frame) => rotation.fromArray(values, frame * 4);
}
