import { DEGREES, Matrix4, Quaternion, Vector3 } from '../base/algebra.js';
import type { Clip } from '../formats/clip.js';
import { matrixGap, shellsOf } from '../measure/deviation.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { sameKeys } from '../motion/interpolate.js';
import { matrixAt } from '../motion/kinematics.js';
import { MATRIX } from '../motion/model.js';
import { Motion } from '../motion/motion.js';
import type { Target } from './pair-morphs.js';
import type { Followed, Pairing } from './pairing.js';

/** Where two clips are furthest apart. The frame and node are the later clip's. */
export interface Separation {
  /** World units; for a turn, degrees. */
  distance: number;
  node: number;
  frame: number;
}

/** Degrees and world units, of a node against its parent. */
export interface Amount {
  turn: number;
  shift: number;
}

/** How one node differs over a whole clip. */
export interface NodeChange {
  least: Amount;
  most: Amount;
  /** The furthest that it goes from its first frame, in the earlier clip and in the later. */
  ranges: [Amount, Amount];
}

export interface ClipDistance {
  joints: Separation;
  mean: number;
  /** The same at a skin's distance from the joints, which shows a head or a hand that turns where it is. */
  skin: Separation;
  turn: Separation;
  morph?: { difference: number; target: Target; frame: number };
  /** Per frame, the largest distance of any joint. */
  series: Float32Array;
  /** For each followed node. Absent if the two have the same keys. */
  nodes?: NodeChange[];
}

/** A weight on one frame: the clip's, or else the mesh's own. */
export function weightAt(motion: Motion, { part, index }: Target, frame: number): number {
  return (motion.weightsAt(part.node, frame) ?? part.restWeights)[index] ?? 0;
}

/** A clip evaluated at other times than its own frames. */
export function playedAt({ motion }: SampledClip, times: Float32Array): Motion {
  return new Motion(motion.model, motion.clip, { ...motion.timeline, times });
}

function haveSameKeys(before: Clip, after: Clip, { nodes }: Pairing): boolean {
  return (
    before.tracks.length === after.tracks.length &&
    before.tracks.every((a, at) => {
      const b = after.tracks[at];
      const isSameChannel = nodes.get(a.node) === b.node && a.path === b.path && a.interpolation === b.interpolation;
      return isSameChannel && sameKeys(a.times, b.times) && sameKeys(a.values, b.values);
    })
  );
}

const [matrix, scale] = [new Matrix4(), new Vector3()];

/** A followed node on one frame: its world matrix in the later version's axes, and its pose against its parent. */
class NodePose {
  readonly world = new Float64Array(MATRIX);
  readonly offset = new Vector3();
  readonly turn = new Quaternion();
  readonly #position = new Vector3();
  readonly #inverse = new Quaternion();

  set(worlds: Float64Array, node: number, parent?: NodePose, axes?: Matrix4, isHolder = false): this {
    matrixAt(worlds, node, matrix);
    if (axes) matrix.multiply(axes);
    const { elements } = matrix;
    for (let row = 0; axes && !isHolder && row < 3; row++) elements[12 + row] = worlds[node * MATRIX + row * 4 + 3];
    for (let at = 0; at < MATRIX; at++) this.world[at] = elements[(at % 4) * 4 + (at >> 2)];
    matrix.decompose(this.#position, this.turn, scale);
    this.#inverse.copy(this.turn.normalize()).conjugate();
    this.offset.copy(this.#position);
    if (parent) {
      this.offset.sub(parent.#position).applyQuaternion(parent.#inverse);
      this.turn.premultiply(parent.#inverse);
    }
    return this;
  }
}

type Local = Pick<NodePose, 'offset' | 'turn'>;

const apart = (a: Local, b: Local): Amount => ({
  turn: a.turn.angleTo(b.turn) * DEGREES || 0,
  shift: a.offset.distanceTo(b.offset) || 0,
});

function fold(into: Amount, { turn, shift }: Amount, choose: (a: number, b: number) => number): void {
  into.turn = choose(into.turn, turn);
  into.shift = choose(into.shift, shift);
}

/** Other axes are allowed for only where that brings the two closer, since a rest pose can also change by itself. */
function axesThatHelp({ from, to, axes, isHolder }: Followed, old: Motion, now: Motion, shell: number) {
  const gapWith = (own?: Matrix4): number =>
    matrixGap(new NodePose().set(old.worldAt(0), from, undefined, own, isHolder).world, 0, now.worldAt(0), to, shell);
  return axes && gapWith(axes) < gapWith() ? axes : undefined;
}

function furthestMorph(old: Motion, now: Motion, { morphs }: Pairing): ClipDistance['morph'] {
  let furthest: ClipDistance['morph'];
  for (const [from, target] of morphs) {
    for (let frame = 0; frame < now.frames; frame++) {
      const difference = Math.abs(weightAt(old, from, frame) - weightAt(now, target, frame));
      if (difference > (furthest?.difference ?? 0)) furthest = { difference, target, frame };
    }
  }
  return furthest;
}

/** Compares two clips at the later one's frames and the earlier one's keys, for as long as both last. */
export function clipDistance(before: SampledClip, after: SampledClip, pairing: Pairing): ClipDistance {
  const { followed } = pairing;
  const nowhere = (): Separation => ({ distance: 0, node: followed[0]?.to ?? 0, frame: 0 });
  const series = new Float32Array(after.frames);
  const result: ClipDistance = { joints: nowhere(), mean: 0, skin: nowhere(), turn: nowhere(), series };
  if (pairing.restsAlike && haveSameKeys(before.motion.clip, after.motion.clip, pairing)) return result;

  const end = Math.min(before.motion.clip.duration, after.motion.clip.duration) + 1e-4;
  const finer = before.fps > after.fps ? before.motion.timeline.times : [];
  const times = Float32Array.from(new Set([...after.motion.timeline.times, ...finer]))
    .sort()
    .filter((time) => time <= end);
  const [old, now] = [playedAt(before, times), playedAt(after, times)];
  const shells = shellsOf(after.character);
  const axes = followed.map((own) => axesThatHelp(own, old, now, shells[own.to]));
  const [oldPoses, poses] = [old, now].map(() => followed.map(() => new NodePose()));
  const firsts: Local[][] = [];
  const none = (): Amount => ({ turn: 0, shift: 0 });
  const nodes = followed.map(
    (): NodeChange => ({ least: { turn: Infinity, shift: Infinity }, most: none(), ranges: [none(), none()] }),
  );
  for (let at = 0; at < times.length; at++) {
    const frame = after.frameAt(times[at]);
    const [oldWorld, world] = [old.worldAt(at), now.worldAt(at)];
    for (const [index, { from, to: node, parent, isHolder }] of followed.entries()) {
      const a = oldPoses[index].set(oldWorld, from, oldPoses[parent], axes[index], isHolder);
      const b = poses[index].set(world, node, poses[parent]);
      const measure = (shell: number): number => {
        const gap = matrixGap(a.world, 0, b.world, 0, shell);
        // A NaN on one side only is as different as can be.
        return Number.isNaN(gap) ? (Number.isNaN(a.world[0]) === Number.isNaN(b.world[0]) ? 0 : 1e3) : gap;
      };
      const [distance, atSkin, local] = [measure(0), measure(shells[node]), apart(a, b)];
      if (distance > result.joints.distance) result.joints = { distance, node, frame };
      if (atSkin > result.skin.distance) result.skin = { distance: atSkin, node, frame };
      if (local.turn > result.turn.distance) result.turn = { distance: local.turn, node, frame };
      result.mean += distance / (times.length * followed.length);
      series[frame] = Math.max(series[frame], distance);

      const { least, most, ranges } = nodes[index];
      firsts[index] ??= [a, b].map(({ offset, turn }) => ({ offset: offset.clone(), turn: turn.clone() }));
      fold(least, local, Math.min);
      fold(most, local, Math.max);
      fold(ranges[0], apart(a, firsts[index][0]), Math.max);
      fold(ranges[1], apart(b, firsts[index][1]), Math.max);
    }
  }
  const morph = furthestMorph(old, now, pairing);
  return { ...result, nodes, morph: morph && { ...morph, frame: after.frameAt(times[morph.frame]) } };
}
