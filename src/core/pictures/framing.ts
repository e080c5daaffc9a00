import { DEGREES } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { floorOf } from '../infer/stance.js';
import { orientationOf } from '../measure/heading.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { positionAt } from '../motion/kinematics.js';
import { lineage, MATRIX } from '../motion/model.js';
import { type Bounds, emptyBounds, growByNodes, surfaceOf } from '../motion/surface.js';
import { bodyOf, restBoxes } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { sideOf } from '../rig/names.js';
import { sizeOf } from '../rig/size.js';
import type { Framing, SkeletonView } from './plan.js';

export const skeletonViewOf = lazy((character: Character): SkeletonView => {
  const { rig } = character.model;
  const { joints, hips, drivers } = bodyOf(character);
  const carriers = new Set(lineage(rig, hips).slice(1));
  const shown = new Set(
    (restBoxes(character).size > 0 ? rig.joints.filter((joint) => drivers.has(joint)) : joints).filter(
      (joint) => !carriers.has(joint),
    ),
  );
  const sides = { left: 1, right: 2, centre: 0 };
  return {
    bones: [...shown].flatMap((joint): SkeletonView['bones'] => {
      const parent = lineage(rig, joint)
        .slice(1)
        .find((node) => shown.has(node));
      return parent === undefined
        ? []
        : [[rig.sourceIndices[parent], rig.sourceIndices[joint], sides[sideOf(rig.names[parent]) ?? 'centre']]];
    }),
    hips: rig.sourceIndices[hips] ?? -1,
    size: sizeOf(character).value,
  };
});

/** The body's box on a frame, in axes turned by `degrees` about the vertical through `origin`. */
function turnedBounds(
  { character, motion }: SampledClip,
  frame: number,
  degrees: number,
  follow: boolean,
  bounds: Bounds,
): void {
  const { clusters, joints, hips } = bodyOf(character);
  const world = motion.worldAt(frame).slice();
  const origin = positionAt(world, Math.max(hips, 0)).multiplyScalar(Number(follow));
  const [cos, sin] = [Math.cos(degrees / DEGREES), Math.sin(degrees / DEGREES)];
  for (let at = 0; at < world.length; at += MATRIX) {
    for (let k = 0; k < 4; k++) {
      const [x, z] = [world[at + k] - (k === 3 ? origin.x : 0), world[at + 8 + k] - (k === 3 ? origin.z : 0)];
      world[at + k] = cos * x - sin * z;
      world[at + 8 + k] = sin * x + cos * z;
    }
  }
  if (clusters.length > 0)
    surfaceOf(character.model).grow(bounds, world, (node) => motion.weightsAt(node, frame), clusters);
  else growByNodes(bounds, world, joints);
}

/** A camera that holds the body on all of `frames`. */
export function frameClip(clip: SampledClip, frames: number[]): Framing {
  const { character, motion } = clip;
  const size = sizeOf(character).value;
  const { hips, clusters } = bodyOf(character);
  const path = motion.path(Math.max(hips, 0));
  const follow = frames.some(
    (frame) => Math.hypot(path[frame * 3] - path[0], path[frame * 3 + 2] - path[2]) > 0.8 * size,
  );
  const bearings = orientationOf(clip).facing;
  // Snapped, so that clips of one character share a camera. Frame 0 may be a stray rest pose.
  const facing = Math.round((bearings[Math.min(2 * clip.stride, clip.frames - 1)] || 0) / 90) * 90;
  const bounds = emptyBounds();
  for (const frame of frames) turnedBounds(clip, frame, facing, follow, bounds);
  const finite = [...bounds.min, ...bounds.max].every(Number.isFinite);
  const { min, max } = finite ? bounds : { min: [-size / 2, 0, -size / 2], max: [size / 2, size, size / 2] };

  const floor = floorOf(clip).value || 0;
  const margin = clusters.length > 0 ? 0 : 0.05 * size;
  const [x, z] = [(min[0] + max[0]) / 2, (min[2] + max[2]) / 2];
  const [across, along] = [(max[0] - min[0]) / 2 + margin, (max[2] - min[2]) / 2 + margin];
  const [cos, sin] = [Math.cos(facing / DEGREES), Math.sin(facing / DEGREES)];
  const bottom = Math.min(min[1], floor) - 0.03 * size;
  return {
    floor,
    size,
    facing,
    follow,
    centre: [cos * x + sin * z, cos * z - sin * x],
    halfWidths: [Math.hypot(across * 0.87, along * 0.65), along],
    bottom,
    top: Math.max(max[1] + margin, bottom + 0.5 * size),
  };
}
