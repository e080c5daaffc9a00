import { Quaternion, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { quantile } from '../base/series.js';
import { displacementOf, length2 } from '../measure/displacement.js';
import { orientationOf } from '../measure/heading.js';
import { maskedIn, type SampledClip } from '../measure/sampled-clip.js';
import { minus, norm, type Signal, signalsOf, stepsOf, type Vector } from '../measure/signals.js';
import { stepsRound } from '../measure/whole-turn.js';
import { quaternionAngle } from '../motion/interpolate.js';
import { matrixAt, rotationAt } from '../motion/kinematics.js';
import { lineage } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import { scaleOf } from '../rig/size.js';
import { nameSays } from './clip-name.js';
import { isMajor } from './significance.js';
import { STRAY_JUMP, strayFramesOf } from './stray-frames.js';
import { supportOf } from './support.js';

/** Degrees. A travelling loop that turns further walks a curve; less is a gap. */
const LEAST_CURVE = 25;
/** Degrees within which the hips end as they began. */
const SAME_HEADING = 3;
/** A joint ends where it starts if it is within this, in signal units. */
const CLOSED_GAP = 0.1;
/** Or within this share of its own range. */
const CLOSED_SHARE = 0.02;
/** The same where nothing moves much, in signal units. */
const CLOSED_AT_REST = 0.2;
/** A wrap is one more step of the motion if under this share of its gap is unexplained. */
const ONE_MORE_STEP = 0.6;
/** Or if it is no more than this many times the steps beside it. */
const STEP_MARGIN = 1.1;
/** The stricter share, where most joints close. */
const ONE_MORE_STEP_IF_CLOSED = 0.3;
/** Motion goes one way if the gaps are this share of the whole way that the joints move. */
const ONE_WAY = 0.9;
/** A joint that moves less than this in the whole clip says nothing of looping. In signal units. */
export const LEAST_RANGE = 1;
/** A loop in which this share of the joints close was made to close. */
export const MOSTLY_CLOSED = 0.5;

/** How one signal crosses the wrap from the last frame to the first. All in signal units. */
export interface Crossing {
  signal: Signal;
  /** From the last pose to the first, with root travel removed. */
  gap: number;
  /** The larger of the steps just before and after the wrap, over a stride. */
  beside: number;
  /** What is left of the gap if the wrap is taken as one more frame of the same motion. */
  unexplained: number;
  /** The change of velocity across the wrap, per stride. */
  kink: number;
  /** How far the signal gets from its first value. */
  range: number;
}

export interface Seam {
  crossings: Crossing[];
  /** The share of the well-moving joints that end where they start. */
  closing: number;
  /** Whether the wrap looks like one ordinary step: a loop saved without its closing frame. */
  lacksClosingFrame: boolean;
  /** Whether the joints go straight from one pose to another and never turn back, as no cycle does. */
  isOneWay: boolean;
  /** The speed through the wrap against the clip's mean speed. Near 0 for an action that starts and ends at rest. */
  pace: number;
  /** The joint that ends furthest from where it starts, root travel removed, and that distance in world units. */
  furthest: { joint: number; distance: number };
  /** The root's travel and turn over one cycle, which the gaps leave out. */
  carried: { offset: Vector3; turn: Quaternion };
}

/** Less travel than this is a gap and not root motion, in metres at the reference height. */
const LEAST_TRAVEL = 0.09;
/** Where the engine extracts root motion, all counts that is over this, in metres, and over this many degrees. */
const [ROUNDING, ROUNDING_DEGREES] = [0.01, 1];

function carriedBy(clip: SampledClip): Seam['carried'] {
  const scale = scaleOf(clip.character);
  const [x, z] = displacementOf(clip);
  const { extracts } = clip.facts;
  const isExtracted = (part: 'travel' | 'climb', metres: number) => extracts?.[part] && metres > ROUNDING * scale;
  const travels =
    isExtracted('travel', length2([x, z])) ||
    stepsRound(clip) ||
    (clip.facts.travel ? clip.facts.travel === 'travelling' : length2([x, z]) > LEAST_TRAVEL * scale);
  const path = clip.motion.path(Math.max(bodyOf(clip.character).hips, 0));
  const rise = path[path.length - 2] - path[1];
  const climbs =
    isExtracted('climb', Math.abs(rise)) ||
    (Math.abs(rise) > 2 * LEAST_TRAVEL * scale && (travels || supportOf(clip).value === 'airborne'));
  const degrees = orientationOf(clip).heading[clip.frames - 1];
  // A tilted body that wheels about gathers heading, and may still end just as it began.
  const [from, to] = [0, clip.frames - 1].map((frame) =>
    rotationAt(clip.motion.worldAt(frame), Math.max(bodyOf(clip.character).hips, 0)),
  );
  const isBack = (from.angleTo(to) * 180) / Math.PI < SAME_HEADING;
  const turns =
    (extracts?.turn && Math.abs(degrees) > ROUNDING_DEGREES) ||
    nameSays(clip, 'turn') !== undefined ||
    stepsRound(clip) ||
    (travels && Math.abs(degrees) > LEAST_CURVE);
  return {
    offset: new Vector3(travels ? x : 0, climbs ? rise : 0, travels ? z : 0),
    turn: new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), turns && !isBack ? (degrees * Math.PI) / 180 : 0),
  };
}

export const seamOf = lazy((clip: SampledClip): Seam => {
  const { character, motion, stride } = clip;
  const last = clip.frames - 1;
  const start = motion.timeline.firstKeyed;
  const reach = Math.min(stride, last - start);
  const carried = carriedBy(clip);
  const { hips, joints } = bodyOf(character);
  const isCarried = carried.offset.lengthSq() > 0 || Math.abs(carried.turn.w) < 1;

  const [first, end] = [0, last].map((frame) => motion.worldAt(frame).slice());
  const pivot = new Vector3().setFromMatrixPosition(matrixAt(first, Math.max(hips, 0)));
  const gapOf = (joint: number): number => {
    const expected = new Vector3()
      .fromArray(motion.path(joint))
      .sub(pivot)
      .applyQuaternion(carried.turn)
      .add(pivot)
      .add(carried.offset);
    return expected.distanceTo(new Vector3().fromArray(motion.path(joint), last * 3));
  };
  const turnOf = (node: number): number => {
    const pair = Float64Array.of(...rotationAt(first, node).premultiply(carried.turn), ...rotationAt(end, node));
    return (quaternionAngle(pair, 0, pair, 4) * 180) / Math.PI;
  };

  const crossings = signalsOf(clip).map((signal): Crossing => {
    const [before, after] = [signal.change(last - reach, last), signal.change(start, start + reach)];
    const change = signal.change(last, 0);
    const step = before.map((value, k) => (value + after[k]) / (2 * reach || 1)) as Vector;
    let range = 0;
    for (let frame = stride; frame <= last; frame += stride) range = Math.max(range, signal.distance(0, frame));
    const crossing = {
      signal,
      gap: norm(change),
      beside: Math.max(norm(before), norm(after)),
      unexplained: norm(minus(change, step)),
      kink: norm(minus(after, before)),
      range,
    };
    // Root motion may sit on any node above the body, so what remains of it is read from the world.
    const moved = signal.isRoot || !lineage(character.model.rig, signal.node).includes(hips);
    if (!isCarried || !moved) return crossing;
    const node = signal.isRoot ? hips : signal.node;
    const gap = signal.isRotation ? turnOf(node) : (100 * gapOf(node)) / scaleOf(character);
    return {
      ...crossing,
      gap,
      unexplained: Math.max(gap - crossing.beside, 0),
      kink: Math.abs(norm(after) - norm(before)),
    };
  });

  const lively = crossings.filter(({ signal, range }) => isMajor(signal) && range > LEAST_RANGE);
  const total = (amount: (crossing: Crossing) => number): number =>
    lively.reduce((sum, crossing) => sum + amount(crossing), 0);
  const turned = (amount: (crossing: Crossing) => number): number =>
    total((crossing) => (crossing.signal.isRotation ? amount(crossing) : 0));
  const wayOf = ({ signal }: Crossing): number =>
    (stepsOf(clip).get(signal) as Float32Array).reduce((sum, value) => sum + value, 0);
  const meanStep = total(wayOf) / (last || 1);
  const closing =
    lively.filter(({ gap, range }) => gap < Math.max(CLOSED_GAP, CLOSED_SHARE * range)).length / (lively.length || 1);
  const [gap, beside, unexplained] = (['gap', 'beside', 'unexplained'] as const).map((key) =>
    total((crossing) => crossing[key]),
  );
  // A cycle on a few keys moves in fits, so the steps beside its wrap may be its smallest.
  const usualStep = (): number =>
    quantile(
      Array.from({ length: last - start }, (_, at) =>
        total(({ signal }) => stepsOf(clip).get(signal)?.[start + 1 + at] ?? 0),
      ),
      0.75,
    ) * stride;
  const furthest = joints
    .filter((joint) => maskedIn(clip)?.has(joint) ?? true)
    .map((joint) => ({ joint, distance: gapOf(joint) }))
    .reduce((a, b) => (b.distance > a.distance ? b : a), { joint: hips, distance: 0 });
  return {
    crossings,
    closing: lively.length > 0 ? closing : Number(crossings.every(({ gap }) => gap < CLOSED_AT_REST)),
    // Joints that turn round at the wrap close even without that frame, so then the evidence must be stronger.
    lacksClosingFrame:
      // The jump out of a stray reference frame is as large as the gap, and is no step of the motion.
      strayFramesOf(clip).every(({ jump }) => jump <= STRAY_JUMP) &&
      (closing < MOSTLY_CLOSED
        ? unexplained < ONE_MORE_STEP * gap || gap < STEP_MARGIN * Math.max(beside, usualStep())
        : unexplained < ONE_MORE_STEP_IF_CLOSED * gap),
    isOneWay: turned(({ gap }) => gap) > ONE_WAY * turned(wayOf),
    pace:
      total(({ signal }) => Math.min(signal.distance(start, start + reach), signal.distance(last - reach, last))) /
      (meanStep * reach || 1),
    furthest,
    carried,
  };
});

/** The sharpest change of velocity that a signal makes within the clip, per stride. */
export function sharpestKink({ frames, stride }: SampledClip, signal: Signal): number {
  let sharpest = 0;
  for (let frame = stride; frame + stride < frames; frame++) {
    sharpest = Math.max(
      sharpest,
      norm(minus(signal.change(frame, frame + stride), signal.change(frame - stride, frame))),
    );
  }
  return sharpest;
}
