import { DEGREES, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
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
  const joins = joinsOf(clip.character.model);
  const pulls = new Float64Array(joins.length);
  const pullFrames = new Int32Array(joins.length);
  const traces = new Float64Array(joins.length).fill(3);
  for (const frame of joins.length > 0 ? screenedFrames(clip) : []) {
    const matrices = boneMatricesAt(clip, frame);
    for (let at = 0; at < joins.length; at++) {
      const pull = pullOn(joins[at], matrices);
      if (pull > pulls[at]) {
        pulls[at] = pull;
        pullFrames[at] = frame;
      }
      const trace = relativeTrace(joins[at], matrices);
      if (trace < traces[at]) traces[at] = trace;
    }
  }
  return joins.map((join, at) => ({
    join,
    pull: pulls[at],
    pullFrame: pullFrames[at],
    turn: Math.acos(Math.max((traces[at] - 1) / 2, -1)) * DEGREES,
  }));
});

/** How far apart the two bones carry a corner of the join's box, times the weight that changes hands. */
function pullOn({ bones, box, transfer }: Join, matrices: Float64Array): number {
  let squared = 0;
  for (let row = 0; row < MATRIX; row += 4) {
    const a = bones[0] * MATRIX + row;
    const b = bones[1] * MATRIX + row;
    let centre = matrices[a + 3] - matrices[b + 3];
    let spread = 0;
    for (let k = 0; k < 3; k++) {
      const half = (matrices[a + k] - matrices[b + k]) / 2;
      centre += half * (box[k + 3] + box[k]);
      spread += Math.abs(half) * (box[k + 3] - box[k]);
    }
    squared += (Math.abs(centre) + spread) ** 2;
  }
  return transfer * Math.sqrt(squared);
}

/** The trace of the rotation between the two bones, with their scales taken out: 1 + 2 cos(angle). */
function relativeTrace({ bones }: Join, matrices: Float64Array): number {
  let product = 0;
  let first = 0;
  let second = 0;
  for (let row = 0; row < MATRIX; row += 4) {
    for (let k = row; k < row + 3; k++) {
      const a = matrices[bones[0] * MATRIX + k];
      const b = matrices[bones[1] * MATRIX + k];
      product += a * b;
      first += a * a;
      second += b * b;
    }
  }
  return (3 * product) / Math.sqrt(first * second);
}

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
