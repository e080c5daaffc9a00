import { DEGREES } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { shellsOf } from '../measure/deviation.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { MATRIX } from '../motion/model.js';
import { isAccessory, MINOR_REACH } from '../profile/significance.js';
import { trunkOf } from '../rig/axes.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { feetOf } from '../rig/feet.js';
import { reachOf } from '../rig/size.js';

/** The last joint of a limb also shows how it is turned, by points this share of the way out to its furthest skin. */
const SHELL_SHARE = 0.5;

/** What the eye takes in of a pose, in world units. */
export interface Outline {
  hips: [x: number, y: number, z: number];
  /** The landmarks against the hips, xyz. */
  points: Float64Array;
  /** The three rows of each trunk joint's matrix, without translation. */
  trunk: Float64Array;
  /** The height of the lowest sole; Infinity without feet. */
  sole: number;
  /** The foot that it belongs to. */
  foot: number;
}

/** How two outlines differ. */
export interface Gap {
  /** The furthest that a landmark is off, against the hips. */
  pose: number;
  /** Its joint. */
  joint: number;
  /** Of the hips: up, and over the ground. */
  height: number;
  position: number;
  /** Degrees that the trunk is turned about the vertical. */
  heading: number;
}

/** Each is `reach` along one `axis` of its joint, in the joint's units. */
const landmarksOf = lazy((character: Character): { joint: number; axis: number; reach: number }[] => {
  const { joints } = bodyOf(character);
  const { parents } = character.model.rig;
  const major = joints.filter((joint) => reachOf(character)[joint] >= MINOR_REACH && !isAccessory(character, joint));
  const chosen = major.length > 0 ? major : joints;
  const inner = new Set(chosen.map((joint) => parents[joint]));
  return chosen.flatMap((joint) =>
    inner.has(joint)
      ? { joint, axis: 0, reach: 0 }
      : [0, 1, 2].map((axis) => ({ joint, axis, reach: SHELL_SHARE * shellsOf(character)[joint] })),
  );
});

export function outlineOf(character: Character, world: Float64Array): Outline {
  const origin = Math.max(bodyOf(character).hips, 0) * MATRIX;
  const hips: Outline['hips'] = [world[origin + 3], world[origin + 7], world[origin + 11]];
  const landmarks = landmarksOf(character);
  const points = new Float64Array(landmarks.length * 3);
  for (const [at, { joint, axis, reach }] of landmarks.entries()) {
    for (let k = 0, row = joint * MATRIX; k < 3; k++, row += 4)
      points[at * 3 + k] = world[row + 3] + world[row + axis] * reach - hips[k];
  }
  const trunk = new Float64Array(trunkOf(character).length * 9);
  for (const [at, joint] of trunkOf(character).entries())
    for (let k = 0; k < 9; k++) trunk[at * 9 + k] = world[joint * MATRIX + k + Math.floor(k / 3)];
  const outline = { hips, points, trunk, sole: Infinity, foot: -1 };
  for (const { joint, probes } of feetOf(character)) {
    for (const { node, offset, clearance } of probes) {
      const row = node * MATRIX + 4;
      const y = world[row] * offset.x + world[row + 1] * offset.y + world[row + 2] * offset.z + world[row + 3];
      if (y - clearance >= outline.sole) continue;
      outline.sole = y - clearance;
      outline.foot = joint;
    }
  }
  return outline;
}

const outlinesOf = lazy((_: SampledClip): Outline[] => []);

export function outlineAt(clip: SampledClip, frame: number): Outline {
  const known = outlinesOf(clip);
  known[frame] ??= outlineOf(clip.character, clip.motion.worldAt(frame));
  return known[frame];
}

/** The turn about the vertical that best carries one trunk onto the other: Procrustes' solution in the plane. */
function turnBetween(a: Float64Array, b: Float64Array): number {
  let [along, across, most] = [0, 0, 0];
  for (let joint = 0; joint < a.length; joint += 9) {
    for (let x = joint, z = joint + 6; x < joint + 3; x++, z++) {
      along += a[x] * b[x] + a[z] * b[z];
      across += a[z] * b[x] - a[x] * b[z];
      most += (a[x] ** 2 + a[z] ** 2 + b[x] ** 2 + b[z] ** 2) / 2;
    }
  }
  // Between a trunk and one that is tipped past the level, no turn fits much better than another.
  return Math.hypot(along, across) > 0.6 * most ? Math.abs(Math.atan2(across, along)) * DEGREES : 0;
}

export function gapBetween(character: Character, a: Outline, b: Outline): Gap {
  let [most, furthest] = [0, 0];
  for (let at = 0; at < a.points.length; at += 3) {
    const [x, y, z] = [
      a.points[at] - b.points[at],
      a.points[at + 1] - b.points[at + 1],
      a.points[at + 2] - b.points[at + 2],
    ];
    const squared = x * x + y * y + z * z;
    if (squared <= most) continue;
    most = squared;
    furthest = at / 3;
  }
  return {
    pose: Math.sqrt(most),
    joint: landmarksOf(character)[furthest]?.joint ?? -1,
    height: Math.abs(a.hips[1] - b.hips[1]),
    position: Math.hypot(a.hips[0] - b.hips[0], a.hips[2] - b.hips[2]),
    heading: turnBetween(a.trunk, b.trunk),
  };
}
