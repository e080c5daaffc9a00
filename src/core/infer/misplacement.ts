import { Quaternion, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { highest, median, quantile } from '../base/series.js';
import { bodyAxisOf } from '../measure/body-axis.js';
import { angleStep } from '../measure/joint-angles.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { positionAt } from '../motion/kinematics.js';
import { lineage, POSE } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import { referencePosition } from '../rig/reference-pose.js';
import { sizeOf } from '../rig/size.js';
import { floorOf } from './stance.js';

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

/** The ratio by which the translation keys of the hips, or of all bones, are in another unit than the rig. */
export const wrongUnitOf = lazy((clip: SampledClip): WrongUnit | undefined => {
  const { character, motion } = clip;
  const { rig } = character.model;
  const { hips, joints, drivers } = bodyOf(character);
  const line = lineage(rig, hips);
  const isKeyed = (node: number): boolean => motion.channel(node, 'translation') !== undefined;
  const carriers = line.filter(isKeyed);

  const world = motion.worldAt(clip.frames - 1);
  const stretch = (node: number): number =>
    positionAt(world, node).distanceTo(positionAt(world, rig.parents[node])) /
    referencePosition(character, node).distanceTo(referencePosition(character, rig.parents[node]));
  const bones = joints.filter((node) => !line.includes(node) && rig.parents[node] >= 0);

  const usual = median(bones.map(stretch).filter(Number.isFinite));
  const ofBones = UNIT_RATIOS.find((ratio) => isRatio(usual, ratio));
  if (ofBones) {
    // A scale key stretches bones too, and that is another fault.
    const keyed = bones.filter((node) => isKeyed(node) && isRatio(keyedStretch(clip, node), ofBones));
    const nodes = [...drivers].filter(isKeyed);
    return keyed.length > bones.length / 2 ? { ratio: ofBones, nodes } : undefined;
  }

  const top = carriers.at(-1);
  if (top === undefined) return undefined;
  const base = rig.parents[top] < 0 ? 0 : motion.path(rig.parents[top])[1];
  const path = motion.path(hips);
  const miss = (ratio: number): number => {
    const lowest = lowestOf(clip).heights.map((low, frame) => low + (path[frame * 3 + 1] - base) * (1 / ratio - 1));
    return Math.abs(quantile(lowest, STANCE_QUANTILE) - floorOf(clip).value) / sizeOf(character).value;
  };
  // Any body that hangs above its own hips would touch the floor if they were put there.
  const heights = new Float32Array(clip.frames).map((_, frame) => path[frame * 3 + 1] - base);
  const peak = quantile(heights, 1);
  const fits = (ratio: number): boolean =>
    peak / ratio > LOWEST_HIPS * sizeOf(character).value && miss(ratio) < ON_FLOOR / 2;
  // Feet that hang beside the hips stay on the floor, and then only the hips' own height tells.
  const rise = median(heights) / (referencePosition(character, hips).y - base);
  const isLifted = (ratio: number): boolean =>
    median(heights) > sizeOf(character).value && isRatio(rise, ratio, SAME_STANCE);
  const ratio = UNIT_RATIOS.find(miss(1) > ON_FLOOR ? fits : isLifted);
  return ratio ? { ratio, nodes: carriers } : undefined;
});

function keyedStretch({ character, motion }: SampledClip, node: number): number {
  const values = motion.channel(node, 'translation')?.values ?? [];
  return (
    new Vector3().fromArray(values).length() / new Vector3().fromArray(character.model.rig.rest, node * POSE).length()
  );
}
