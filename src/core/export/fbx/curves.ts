import { DEGREES, Quaternion } from '../../base/algebra.js';
import { type Angles, anglesOf, type Order, rotationOf } from '../euler.js';
import { stepSeconds } from '../sampler.js';
import { field, int, type NewRecord } from './records.js';

/** How a key is left: by a line, by holding its value, or by a cubic with these slopes at its ends, in units a second. */
export type Span = 'linear' | 'held' | [leaving: number, arriving: number];

/** One number over a take. */
export interface Curve {
  /** From the take's start. */
  seconds: number[];
  values: number[];
  /** For each key but the last. */
  spans: Span[];
}

/**
 * Radians by which a rotation may stray between two keys: on lines, before it is given tangents, and with those, before
 * it is given more keys. The larger is a third of a millimetre at arm's length.
 */
const [ON_LINES, ON_CUBICS] = [0.004 / DEGREES, 0.02 / DEGREES];
/** Degrees by which an angle changes between two keys at most. Readers take a larger change the wrong way round. */
const LONGEST_TURN = 90;
const MOST_HALVINGS = 10;

const isStep = (from: number, to: number): boolean => to - from < 1.5 * stepSeconds(to);

/** A curve for each of the `size` numbers of a key. */
export function straightCurves(seconds: number[], values: ArrayLike<number>, size: number): Curve[] {
  const spans = seconds.slice(1).map((to, key): Span => (isStep(seconds[key], to) ? 'held' : 'linear'));
  return Array.from({ length: size }, (_, k) => ({
    seconds,
    values: seconds.map((_, key) => values[key * size + k]),
    spans,
  }));
}

const [probe, wanted] = [new Quaternion(), new Quaternion()];

/**
 * Per axis, the slopes of a span of length 1 that make Euler curves follow the shortest arc between two rotations;
 * "linear" if lines do, and undefined if no cubic does. The cubic is the one through the arc's angles at each third.
 */
function fitSpan([from, to]: Angles[], [start, end]: Quaternion[], order: Order): number[][] | 'linear' | undefined {
  const rises = to.map((angle, k) => angle - from[k]);
  const [x, y, z] = rises.map((rise) => Math.abs(rise) / DEGREES);
  if (Math.max(x, y, z) * DEGREES > LONGEST_TURN) return undefined;
  // Lines stray by no more than this, since only the turning of one axis by another bends their path.
  if ((x * y + y * z + z * x) / 8 <= ON_LINES) return 'linear';

  const arc = (t: number): Quaternion => wanted.slerpQuaternions(start, end, t);
  const follows = (slopes: number[][], tolerance: number): boolean =>
    [1 / 6, 1 / 2, 5 / 6].every((t) => {
      const angles = slopes.map(
        ([leaving, arriving], k) =>
          from[k] + rises[k] * t * t * (3 - 2 * t) + leaving * t * (t - 1) ** 2 + arriving * t * t * (t - 1),
      );
      return rotationOf(angles, order, probe).angleTo(arc(t)) <= tolerance;
    });
  if (
    follows(
      rises.map((rise) => [rise, rise]),
      ON_LINES,
    )
  )
    return 'linear';
  const [early, late] = [1 / 3, 2 / 3].map((t) =>
    anglesOf(
      arc(t),
      order,
      from.map((angle, k) => angle + rises[k] * t),
    ),
  );
  const slopes = from.map((first, k) => [
    (-11 * first + 18 * early[k] - 9 * late[k] + 2 * to[k]) / 2,
    (11 * to[k] - 18 * late[k] + 9 * early[k] - 2 * first) / 2,
  ]);
  return follows(slopes, ON_CUBICS) ? slopes : undefined;
}

/**
 * Curves of X, Y and Z in degrees, starting near `near`, that turn by the shortest arc from each rotation to the next.
 * Tangents do that where they can, which keeps keys on their frames. Close to gimbal lock it takes keys between them.
 */
export function eulerCurves(seconds: number[], rotations: Quaternion[], order: Order, near: number[]): Curve[] {
  let angles = anglesOf(rotations[0], order, near);
  const keyed = [seconds[0]];
  const curves = angles.map((angle): Curve => ({ seconds: keyed, values: [angle], spans: [] }));
  const reach = (start: Quaternion, end: Quaternion, second: number, halvings: number): void => {
    const last = keyed[keyed.length - 1];
    const next = anglesOf(end, order, angles);
    const fit = halvings === 0 && isStep(last, second) ? 'held' : fitSpan([angles, next], [start, end], order);
    if (!fit && halvings < MOST_HALVINGS) {
      const middle = start.clone().slerp(end, 0.5);
      reach(start, middle, (last + second) / 2, halvings + 1);
      reach(middle, end, second, halvings + 1);
      return;
    }
    keyed.push(second);
    for (const [k, { values, spans }] of curves.entries()) {
      values.push(next[k]);
      spans.push(Array.isArray(fit) ? [fit[k][0] / (second - last), fit[k][1] / (second - last)] : (fit ?? 'linear'));
    }
    angles = next;
  };
  for (let key = 1; key < seconds.length; key++) reach(rotations[key - 1], rotations[key], seconds[key], 0);
  return curves;
}

/** Of a key: constant, linear, and cubic with tangents of its own on each side. */
export const FLAGS = { held: 0x2, linear: 0x104, cubic: 0xc08 };
/** The float whose bits are two tangent weights of a third, which is what unweighted tangents have. */
const [THIRDS] = new Float32Array(Int32Array.of(0x0d050d05).buffer);

/** A constant curve keeps only its ends, which still give the take its length. */
export function thinned(curve: Curve): Curve {
  const { seconds, values } = curve;
  const noise = 2e-7 * Math.max(1, Math.abs(values[0]));
  if (values.length <= 2 || values.some((value) => Math.abs(value - values[0]) > noise)) return curve;
  return { seconds: [seconds[0], seconds[seconds.length - 1]], values: [values[0], values[0]], spans: ['linear'] };
}

/** The fields of an AnimationCurve. Keys in a row that are left alike share their attributes. */
export function curveFields(curve: Curve, ticksAt: (second: number) => bigint): NewRecord[] {
  const { seconds, values, spans } = thinned(curve);
  const [flags, data, runs]: number[][] = [[], [], []];
  for (let key = 0; key < seconds.length; key++) {
    const span = spans[key] ?? 'linear';
    if (span === spans[key - 1]) runs[runs.length - 1]++;
    else {
      flags.push(FLAGS[typeof span === 'string' ? span : 'cubic']);
      data.push(...(typeof span === 'string' ? [0, 0] : span), THIRDS, 0);
      runs.push(1);
    }
  }
  return [
    field('Default', values[0]),
    field('KeyVer', int(4008)),
    field('KeyTime', BigInt64Array.from(seconds, ticksAt)),
    field('KeyValueFloat', Float32Array.from(values)),
    field('KeyAttrFlags', Int32Array.from(flags)),
    field('KeyAttrDataFloat', Float32Array.from(data)),
    field('KeyAttrRefCount', Int32Array.from(runs)),
  ];
}
