import { DEGREES, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { screenPairs } from '../motion/kernel.js';
import { restWorld } from '../motion/kinematics.js';
import { MATRIX, type Model, type Part } from '../motion/model.js';
import { poseBones, scaleAt, skinVertex } from '../motion/skinning.js';
import type { SampledClip } from './sampled-clip.js';
import { type Join, joinsOf } from './skin-joins.js';
import { skinBonesOf } from './skin-shape.js';

// Strain is screened from the two bone matrices of each join. Vertices are skinned only where that finds much.

/** Poses screened a second. A fault of the skin lasts; a glitch of a frame or two is another rule's. */
const SCREEN_RATE = 10;

/** The frames to screen: evenly spaced, with the first and the last. */
export function screenedFrames({ frames, fps }: SampledClip): number[] {
  const steps = Math.min(Math.ceil(((frames - 1) * SCREEN_RATE) / fps), frames - 1);
  return Array.from({ length: steps + 1 }, (_, step) => Math.round((step * (frames - 1)) / (steps || 1)));
}

const scratchOf = lazy((model: Model) => new Float64Array(skinBonesOf(model).bones.length * MATRIX));

/** The mesh-to-world matrix of each bone on a frame. The array is reused by the next call. */
export function boneMatricesAt({ character: { model }, motion }: SampledClip, frame: number): Float64Array {
  const { bones, used } = skinBonesOf(model);
  return poseBones(bones, used, motion.worldAt(frame), scratchOf(model));
}

/** The worst that a clip does to one join, on the screened frames. */
export interface Strain {
  join: Join;
  /** An estimate from above of how far the bones pull an edge's ends apart, in world units. */
  pull: number;
  pullFrame: number;
  /** Degrees by which the bones are turned against each other, from their bind pose. */
  turn: number;
}

export const strainsOf = lazy((clip: SampledClip): Strain[] => {
  const { character, motion } = clip;
  const joins = joinsOf(character.model);
  if (joins.length === 0) return [];
  const worst = screenPairs(skinBonesOf(character.model), joins, screenedFrames(clip), (frame) =>
    motion.worldAt(frame),
  );
  return worst.map(({ apart, frame, trace }, at) => ({
    join: joins[at],
    pull: joins[at].transfer * apart,
    pullFrame: frame,
    turn: Math.acos(Math.max((trace - 1) / 2, -1)) * DEGREES,
  }));
});

/** One edge on one frame. Lengths are in world units. */
export interface Stretch {
  part: Part;
  ends: [number, number];
  frame: number;
  length: number;
  /** As modelled, times any enlargement that the clip gives its joints. */
  bindLength: number;
  score: number;
  /** The middle of the edge. */
  position: Vector3;
}

export type StretchScore = (length: number, bindLength: number) => number;

/** The edge that scores highest on a frame, of `edges` or of all in the join. */
export function stretchAt(
  clip: SampledClip,
  join: Join,
  frame: number,
  scoreOf: StretchScore,
  edges = join.edges,
): Stretch {
  const { model } = clip.character;
  const { bones, units } = skinBonesOf(model);
  const enlargements = join.bones.map(
    (bone) => scaleAt(clip.motion.worldAt(frame), bones[bone].node) / scaleAt(restWorld(model.rig), bones[bone].node),
  );
  const unit = (units.get(join.firstBone) as number) * Math.max(1, ...enlargements.filter(Number.isFinite));
  const matrices = boneMatricesAt(clip, frame);
  const points = new Float64Array(6);
  let worst: Stretch | undefined;
  for (const [part, ends] of edges) {
    for (let at = 0; at < ends.length; at += 2) {
      skinVertex(part, ends[at], join.firstBone, matrices, points, 0);
      skinVertex(part, ends[at + 1], join.firstBone, matrices, points, 3);
      const length = distanceBetween(points, 0, 1);
      const bindLength = unit * distanceBetween(part.positions, ends[at], ends[at + 1]);
      const score = scoreOf(length, bindLength);
      if (worst && !(score > worst.score)) continue;
      const position = new Vector3().fromArray(points).lerp(new Vector3().fromArray(points, 3), 0.5);
      worst = { part, ends: [ends[at], ends[at + 1]], frame, length, bindLength, score, position };
    }
  }
  return worst as Stretch;
}

function distanceBetween(points: ArrayLike<number>, a: number, b: number): number {
  const x = points[a * 3] - points[b * 3];
  const y = points[a * 3 + 1] - points[b * 3 + 1];
  const z = points[a * 3 + 2] - points[b * 3 + 2];
  return Math.sqrt(x * x + y * y + z * z);
}
