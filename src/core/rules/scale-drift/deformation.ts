import { lazy } from '../../base/lazy.js';
import { highest } from '../../base/series.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { parentScale } from '../../motion/kinematics.js';
import { lineage, POSE, POSE_OFFSET } from '../../motion/model.js';
import { bodyOf } from '../../rig/body.js';
import { referenceOf } from '../../rig/reference-pose.js';
import { reachOf, sizeOf } from '../../rig/size.js';

/** A sibling that moves this share of the character’s size is a limb or a spine. */
const LIMB_REACH = 0.1;

/** How one joint's scale, or the length of the bone that leads to it, differs from rest. */
export interface Deformation {
  node: number;
  of: 'scale' | 'length';
  /** Per frame, the ratio to rest on the axis that is furthest from it. */
  ratios: Float32Array;
  /** Per frame, the ratio of volumes. Squash and stretch keeps it near 1. */
  volumes: Float32Array;
  /** For a length, the furthest that the joint gets from its place, as a share of the character's size. */
  shift: number;
  /** Whether the joint is one of several on its parent, like a shoulder or a hip, which rigs slide about on purpose. */
  isSocket: boolean;
  /** How much of the body shows it, as a share of the character's size. */
  reach: number;
}

/** Bones shorter than this share of the character's size are offsets, and their length means nothing. */
const LEAST_BONE = 0.02;
/** A scale under this hides a part. */
const HIDDEN = 0.02;
/** And under this, is no unit of length either. */
const VANISHED = 1e-5;
/** Float noise. Channels that stay within it get no series. */
const NOISE = 1e-3;

export const deformationsOf = lazy(({ character, motion, frames }: SampledClip): Deformation[] => {
  const { rig } = character.model;
  const { clusters, drivers, hips } = bodyOf(character);
  // The hips, what carries them, and limbs hung straight on a carrier are placed by translation and have no length.
  const carriers = new Set(lineage(rig, hips).slice(1));
  return motion.channels.flatMap(({ node, path, values, moves }): Deformation[] => {
    if (!drivers.has(node) || (path !== 'scale' && path !== 'translation')) return [];
    // A file may be saved in any pose, so keys are held to whichever of its rest and bind pose they are nearer.
    const ends = [0, values.length - 3].map((at) => Math.hypot(values[at], values[at + 1], values[at + 2]));
    const stored = [rig.rest, referenceOf(character).local].map((pose) =>
      pose.slice(node * POSE + POSE_OFFSET[path], node * POSE + POSE_OFFSET[path] + 3),
    );
    // With no mesh, nothing was bound at the rest scale, which may be the exporter's unit or one frame's squash.
    if (path === 'scale' && clusters.length === 0) stored.push(stored[0].map(() => 1));
    const rest =
      highest(stored, (own) => -Math.min(...ends.map((end) => Math.abs(Math.hypot(...own) - end)))) ?? stored[0];
    const length = Math.hypot(...rest);
    const isBone =
      rig.parents[node] >= 0 &&
      !carriers.has(rig.parents[node]) &&
      length * parentScale(rig, node) > LEAST_BONE * sizeOf(character).value;
    // A part that is hidden at rest by a scale near 0 has no size to compare with. Above the hips, that is a unit.
    const isHidden = rest.some((scale) => Math.abs(scale) < (carriers.has(node) || node === hips ? VANISHED : HIDDEN));
    if (path === 'translation' ? !isBone : isHidden) return [];

    const count = moves ? frames : 1;
    const [ratios, volumes] = [new Float32Array(count), new Float32Array(count).fill(1)];
    let shift = 0;
    for (let frame = 0; frame < count; frame++) {
      const at = frame * 3;
      shift = Math.max(
        shift,
        (values[at] - rest[0]) ** 2 + (values[at + 1] - rest[1]) ** 2 + (values[at + 2] - rest[2]) ** 2,
      );
      ratios[frame] =
        path === 'scale' ? 1 : Math.sqrt(values[at] ** 2 + values[at + 1] ** 2 + values[at + 2] ** 2) / length;
      for (let k = 0; k < 3 && path === 'scale'; k++) {
        // Keys that take a mirror out of the rest pose break nothing.
        const ratio = rest[k] < 0 ? Math.abs(values[at + k] / rest[k]) : values[at + k] / rest[k];
        volumes[frame] *= ratio;
        if (Math.abs(ratio - 1) > Math.abs(ratios[frame] - 1)) ratios[frame] = ratio;
      }
    }
    if (ratios.every((ratio) => Math.abs(ratio - 1) < NOISE)) return [];
    const spread = (series: Float32Array): Float32Array => (moves ? series : new Float32Array(frames).fill(series[0]));
    return [
      {
        node,
        of: path === 'scale' ? 'scale' : 'length',
        ratios: spread(ratios),
        volumes: spread(volumes),
        shift: (Math.sqrt(shift) * parentScale(rig, node)) / sizeOf(character).value,
        isSocket:
          path === 'translation' &&
          [...drivers].some(
            (other) =>
              other !== node && rig.parents[other] === rig.parents[node] && reachOf(character)[other] > LIMB_REACH,
          ),
        reach: reachOf(character)[node],
      },
    ];
  });
});
