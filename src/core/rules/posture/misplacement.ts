import { Quaternion, Vector3 } from '../../base/algebra.js';
import { lazy } from '../../base/lazy.js';
import { highest, median, quantile } from '../../base/series.js';
import { bodyAxisOf } from '../../measure/body-axis.js';
import { angleStep } from '../../measure/joint-angles.js';
import { lowestOf } from '../../measure/lowest.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { lineage, POSE } from '../../motion/model.js';
import { floorOf } from '../../profile/floor.js';
import { bodyOf } from '../../rig/body.js';
import { referencePosition } from '../../rig/reference-pose.js';
import { sizeOf } from '../../rig/size.js';

// The two mistakes of export that move a whole clip and can be undone exactly: the wrong up axis, and the wrong unit.

/** Even a sprint is on the ground for this share of its frames. */
const STANCE_QUANTILE = 0.1;
/** A body whose lowest joint is within this share of its size of the floor stands there: an ankle is 0.05 up. */
const ON_FLOOR = 0.12;
/** The cosine of the greatest lean that a body may have once it is stood up: 40 degrees. */
const STOOD_UP = 0.77;

const QUARTER_TURNS = [new Vector3(1, 0, 0), new Vector3(0, 0, 1)].flatMap((axis) =>
  [1, -1, 2].map((quarters) => new Quaternion().setFromAxisAngle(axis, (quarters * Math.PI) / 2)),
);

export interface Righting {
  turn: Quaternion;
  /** Exporters tip a clip about the origin. Retargeters tip only the hips' rotation, and leave their path alone. */
  about: 'origin' | 'hips';
}

/** The quarter or half turn that stands a tipped clip on the floor, if there is one. */
export const rightingOf = lazy((clip: SampledClip): Righting | undefined => {
  const { character, motion } = clip;
  const { joints, hips, bounds } = bodyOf(character);
  const { mean } = bodyAxisOf(clip);
  const turn = QUARTER_TURNS.find((candidate) => mean.clone().applyQuaternion(candidate).y > STOOD_UP);
  if (!turn) return undefined;
  const up = new Vector3(0, 1, 0).applyQuaternion(turn.clone().invert());
  const step = angleStep(clip);
  const point = new Vector3();
  const along = (node: number, frame: number): number => point.fromArray(motion.path(node), frame * 3).dot(up);
  // A rig of rigid blocks has no joint near its soles.
  const lowestJoint = Math.min(...joints.map((joint) => referencePosition(character, joint).y));
  const sole = floorOf(clip).value + lowestJoint - bounds.min[1];
  const miss = (about: Righting['about']): number => {
    const heights = bodyAxisOf(clip).tilts.map((_, sample) => {
      const frame = sample * step;
      const lowest = joints.reduce((least, joint) => Math.min(least, along(joint, frame)), Infinity);
      return about === 'origin' ? lowest : lowest - along(hips, frame) + motion.path(hips)[frame * 3 + 1];
    });
    return Math.abs(quantile(heights, STANCE_QUANTILE) - sole) / sizeOf(character).value;
  };
  const about = highest(['origin', 'hips'] as const, (pivot) => -miss(pivot));
  return about && miss(about) < ON_FLOOR ? { turn, about } : undefined;
});

/** How many of one unit make another: centimetres, millimetres and inches to the metre. */
const UNIT_RATIOS = [100, 1000, 39.37].flatMap((ratio) => [ratio, 1 / ratio]);
/** Even lying hips are this share of the character's size above the floor. */
const LOWEST_HIPS = 0.04;
/** Bones within this ratio of such a multiple of their rest length are in that unit. */
const SAME_RATIO = 1.1;

/** The same for the height of the hips, which a crouch lowers. */
const SAME_STANCE = 1.5;

const isRatio = (value: number, ratio: number, within = SAME_RATIO): boolean =>
  Math.abs(Math.log(value / ratio)) < Math.log(within);

export interface WrongUnit {
  /** What translations have been multiplied by. */
  ratio: number;
  /** The nodes whose translation tracks that is true of. */
  nodes: number[];
}

/** A multiplied track bobs by more than this share of its height. One that was only lifted does not. */
const LEAST_BOB = 0.001;

/** A translation track's first key against the node's rest offset, by length. */
function keyedStretch({ character, motion }: SampledClip, node: number): number {
  const lengthAt = (values: ArrayLike<number>, at: number): number => new Vector3().fromArray(values, at).length();
  const values = motion.channel(node, 'translation')?.values;
  return values ? lengthAt(values, 0) / lengthAt(character.model.rig.rest, node * POSE) : 1;
}

/** From the lengths of most bones. */
function ratioOfBones(clip: SampledClip, bones: number[]): number | undefined {
  const usual = median(bones.map((node) => keyedStretch(clip, node)).filter(Number.isFinite));
  return UNIT_RATIOS.find((ratio) => isRatio(usual, ratio));
}

/** From the height of the hips over `base`, the parent of the highest keyed node above them. */
function ratioOfHips(clip: SampledClip, base: number): number | undefined {
  const { character, motion, frames } = clip;
  const { hips } = bodyOf(character);
  const size = sizeOf(character).value;
  const origin = base < 0 ? 0 : motion.path(base)[1];
  const path = motion.path(hips);
  const heights = new Float32Array(frames).map((_, frame) => path[frame * 3 + 1] - origin);
  const [low, usual, peak] = [0, 0.5, 1].map((share) => quantile(heights, share));
  // A blob's top joint rests on the floor, where a height has no unit to be wrong in.
  const restsHigh = Math.abs(referencePosition(character, hips).y - origin) > LOWEST_HIPS * size;
  if (usual < size && (usual > LOWEST_HIPS * size || !restsHigh)) return undefined;

  const miss = (ratio: number): number => {
    const lowest = lowestOf(clip).heights.map((height, frame) => height + heights[frame] * (1 / ratio - 1));
    return Math.abs(quantile(lowest, STANCE_QUANTILE) - floorOf(clip).value) / size;
  };
  // Any body that hangs above its own hips would touch the floor if they were put there.
  const stands = (ratio: number): boolean =>
    peak / ratio > LOWEST_HIPS * size && miss(ratio) < ON_FLOOR / 2 && miss(1) > ON_FLOOR;
  // Where other joints are keyed in that unit too, or the feet hang beside the hips, only the hips' own height tells.
  const rise = usual / (referencePosition(character, hips).y - origin);
  const isLifted = (ratio: number): boolean => usual > size && isRatio(rise, ratio, SAME_STANCE);
  const ratio = UNIT_RATIOS.find(stands) ?? UNIT_RATIOS.find(isLifted);
  return peak === low || peak - low > LEAST_BOB * usual ? ratio : undefined;
}

/** The ratio by which the translation keys of the hips, or of all bones, are in another unit than the rig. */
export const wrongUnitOf = lazy((clip: SampledClip): WrongUnit | undefined => {
  const { rig } = clip.character.model;
  const { hips, drivers } = bodyOf(clip.character);
  const isKeyed = (node: number): boolean => clip.motion.channel(node, 'translation') !== undefined;
  const line = lineage(rig, hips);
  const carriers = line.filter(isKeyed);
  const bones = [...drivers].filter((node) => !line.includes(node));
  const top = carriers.at(-1);
  const ofBones = ratioOfBones(clip, bones);
  const ratio = ofBones ?? (top === undefined ? undefined : ratioOfHips(clip, rig.parents[top]));
  if (!ratio) return undefined;
  const isAffected = (node: number): boolean => Math.log(keyedStretch(clip, node)) / Math.log(ratio) > 0.5;
  // What rescaled every bone did the same to sockets and controls.
  const others = ofBones ? [...rig.names.keys()].filter((node) => !line.includes(node)) : bones;
  return { ratio, nodes: [...carriers, ...others.filter(isAffected)] };
});
