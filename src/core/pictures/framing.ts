import { DEGREES } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import type { Finding } from '../gate/report.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { positionAt } from '../motion/kinematics.js';
import { lineage, MATRIX } from '../motion/model.js';
import { emptyBounds, growByNodes } from '../motion/surface.js';
import { floorOf } from '../profile/floor.js';
import { hasFloor } from '../profile/subject.js';
import { bodyOf, restBoxes } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { sideOf } from '../rig/names.js';
import { sizeOf } from '../rig/size.js';
import type { Framing, SkeletonView } from './plan.js';
import { findSubject } from './subject.js';
import { frontOf } from './views.js';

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

/** The most floor that the action may cross, in body heights, before the camera follows it. */
const STILL_CAMERA_RANGE = 0.8;
/** A floor further below than this many body heights is left out, or the body would be a dot. */
const FLOOR_IN_SIGHT = 2;

/** World matrices on a frame, in axes turned by `degrees` about the vertical through the hips, or through the origin. */
function turnedWorld(
  { character, motion }: SampledClip,
  frame: number,
  degrees: number,
  follow: boolean,
): Float64Array {
  const world = motion.worldAt(frame).slice();
  const origin = positionAt(world, Math.max(bodyOf(character).hips, 0)).multiplyScalar(Number(follow));
  const [cos, sin] = [Math.cos(degrees / DEGREES), Math.sin(degrees / DEGREES)];
  for (let at = 0; at < world.length; at += MATRIX) {
    for (let k = 0; k < 4; k++) {
      const [x, z] = [world[at + k] - (k === 3 ? origin.x : 0), world[at + 8 + k] - (k === 3 ? origin.z : 0)];
      world[at + k] = cos * x - sin * z;
      world[at + 8 + k] = sin * x + cos * z;
    }
  }
  return world;
}

/** A camera that holds the subject on all of `frames`, and whatever `findings` name. */
export function frameClip(clip: SampledClip, frames: number[], findings: Finding[] = []): Framing {
  const { character, motion } = clip;
  const { rig, parts } = character.model;
  const size = sizeOf(character).value;
  const { hips, joints } = bodyOf(character);
  const path = motion.path(Math.max(hips, 0));
  const follow = frames.some(
    (frame) => Math.hypot(path[frame * 3] - path[0], path[frame * 3 + 2] - path[2]) > STILL_CAMERA_RANGE * size,
  );
  const facing = frontOf(clip).bearing;
  const poses = frames.map((frame) => ({ frame, world: turnedWorld(clip, frame, facing, follow) }));
  const subject = parts.length > 0 ? findSubject(clip, poses, findings) : undefined;
  const bounds =
    subject?.bounds ?? poses.reduce((grown, { world }) => growByNodes(grown, world, joints), emptyBounds());
  const finite = [...bounds.min, ...bounds.max].every(Number.isFinite);
  const { min, max } = finite ? bounds : { min: [-size / 2, 0, -size / 2], max: [size / 2, size, size / 2] };

  const floor = floorOf(clip).value || 0;
  const margin = subject ? 0 : 0.05 * size;
  const [x, z] = [(min[0] + max[0]) / 2, (min[2] + max[2]) / 2];
  const [across, along] = [(max[0] - min[0]) / 2 + margin, (max[2] - min[2]) / 2 + margin];
  const [cos, sin] = [Math.cos(facing / DEGREES), Math.sin(facing / DEGREES)];
  // The file's size may be that of a collider, or of all its props together.
  const extent = Math.min(size, Math.max(max[1] - min[1], 2 * across, 2 * along)) || size;
  const bottom = (min[1] - floor > FLOOR_IN_SIGHT * extent ? min[1] : Math.min(min[1], floor)) - 0.03 * extent;
  return {
    floor,
    size: extent,
    facing,
    follow,
    centre: [cos * x + sin * z, cos * z - sin * x],
    // From the front quarter the two foreshorten by the cosine and sine of 35°, each with a little to spare.
    halfWidths: [Math.hypot(across * 0.87, along * 0.65), along],
    bottom,
    top: Math.max(max[1] + margin, bottom + 0.5 * extent),
    solid: subject?.solid.map((node) => rig.sourceIndices[node]),
    floorless: hasFloor(character) ? undefined : true,
  };
}
