import { lazy } from '../base/lazy.js';
import type { Cluster } from '../motion/clusters.js';
import { lineage } from '../motion/model.js';
import { surfaceOf } from '../motion/surface.js';
import { bodyOf } from '../rig/body.js';
import { feetOf } from '../rig/feet.js';
import type { SampledClip } from './sampled-clip.js';

export interface Lowest {
  /** Per frame, the world height of the body's lowest vertex; without a mesh, of its lowest joint or estimated sole. */
  heights: Float32Array;
  /** Per frame, the joint that carries that point. */
  joints: Int32Array;
  /** The lowest vertex of any mesh on any frame, props included; without a mesh, the lowest joint. */
  overall: number;
  basis: 'vertices' | 'joints';
}

export const lowestOf = lazy(
  (clip: SampledClip): Lowest =>
    bodyOf(clip.character).clusters.length > 0 ? lowestVertices(clip) : lowestJoints(clip),
);

function lowestVertices({ character, motion, frames }: SampledClip): Lowest {
  const { rig } = character.model;
  const surface = surfaceOf(character.model);
  const { clusters, joints } = bodyOf(character);
  const inBody = new Set(clusters);
  const props = surface.clusters.filter((cluster) => !inBody.has(cluster));
  const isJoint = new Set(joints);
  const lowest: Lowest = {
    heights: new Float32Array(frames),
    joints: new Int32Array(frames),
    overall: Infinity,
    basis: 'vertices',
  };
  let likely: Cluster | undefined;
  for (let frame = 0; frame < frames; frame++) {
    const { value, cluster = clusters[0] } = surface.poseFrame(motion, frame).least(clusters, likely);
    lowest.heights[frame] = value;
    lowest.joints[frame] =
      cluster === likely
        ? lowest.joints[frame - 1]
        : (lineage(rig, cluster.node).find((node) => isJoint.has(node)) ?? cluster.node);
    lowest.overall = surface.least(props, undefined, Math.min(lowest.overall, value)).value;
    likely = cluster;
  }
  return lowest;
}

function lowestJoints({ character, motion, frames }: SampledClip): Lowest {
  const clearances = new Map(
    feetOf(character).flatMap(({ probes }) => probes.toReversed().map(({ node, clearance }) => [node, clearance])),
  );
  const lowest: Lowest = {
    heights: new Float32Array(frames).fill(Infinity),
    joints: new Int32Array(frames),
    overall: Infinity,
    basis: 'joints',
  };
  for (const joint of bodyOf(character).joints) {
    const path = motion.path(joint);
    const clearance = clearances.get(joint) ?? 0;
    for (let frame = 0; frame < frames; frame++) {
      const height = path[frame * 3 + 1];
      lowest.overall = Math.min(lowest.overall, height);
      if (height - clearance >= lowest.heights[frame]) continue;
      lowest.heights[frame] = height - clearance;
      lowest.joints[frame] = joint;
    }
  }
  return lowest;
}
