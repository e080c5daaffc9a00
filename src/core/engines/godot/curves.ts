import { slerp } from '../../motion/interpolate.js';

// How Godot gets a value between a track's keys.

/** Animation.InterpolationType. The kinds for angles count on from these. */
export const [NEAREST, STRAIGHT, CUBIC] = [0, 1, 2];

export interface Key {
  time: number;
  value: number[];
  /** The exponent that eases the way to the next key. 1 is even. */
  easing: number;
  /** Of a Bézier key: seconds and value of the handle before it, and of the one after. */
  handles?: number[];
}

export interface Curve {
  /** In order of time. At least one. */
  keys: Key[];
  interpolation: number;
  /** Quaternions, and angles in radians, go the short way round. */
  space: 'plain' | 'quaternion' | 'angle';
  /** In a loop, whether it leads from its last key round to its first. */
  wraps: boolean;
}

function eased(share: number, power: number): number {
  if (power > 0) return power < 1 ? 1 - (1 - share) ** (1 / power) : share ** power;
  if (power === 0) return 0;
  return share < 0.5 ? (2 * share) ** -power / 2 : 1 - (2 - 2 * share) ** -power / 2;
}

function mixed({ space }: Curve, from: number[], to: number[], share: number): number[] {
  if (space === 'quaternion') {
    const pair = Float64Array.of(...from, ...to);
    const out = new Float64Array(4);
    slerp(out, 0, pair, 0, 4, share);
    return [...out];
  }
  const short = (turn: number): number => turn - 2 * Math.PI * Math.round(turn / (2 * Math.PI));
  return from.map((own, k) => own + share * (space === 'angle' ? short(to[k] - own) : to[k] - own));
}

/** The handles' times make the curve's own parameter uneven, so it is found by bisection. */
function onBezier(from: Key, to: Key, time: number): number[] {
  const [[, , outTime, outValue], [inTime, inValue]] = [from.handles ?? [], to.handles ?? []];
  const at = (t: number, a: number, b: number, c: number, d: number): number =>
    (1 - t) ** 3 * a + 3 * (1 - t) * t * ((1 - t) * b + t * c) + t ** 3 * d;
  let [low, high] = [0, 1];
  for (let step = 0; step < 24; step++) {
    const middle = (low + high) / 2;
    if (at(middle, from.time, from.time + outTime, to.time + inTime, to.time) < time) low = middle;
    else high = middle;
  }
  const [[start], [end]] = [from.value, to.value];
  return [at(low, start, start + outValue, end + inValue, end)];
}

/** The value at each of the ascending `times`. `period` is the length of an animation that loops. */
export function sampleCurve(curve: Curve, times: ArrayLike<number>, period?: number): number[][] {
  const { keys, interpolation } = curve;
  const keyAt = (index: number): Key => {
    if (!period || !curve.wraps) return keys[Math.min(Math.max(index, 0), keys.length - 1)];
    const passes = Math.floor(index / keys.length);
    const key = keys[index - passes * keys.length];
    return passes === 0 ? key : { ...key, time: key.time + passes * period };
  };
  let index = -1;
  return Array.from(times, (time) => {
    // Key times are rounded, in text to six digits.
    while (index + 1 < keys.length && keys[index + 1].time <= time + 1e-5 * Math.max(time, 1)) index++;
    const [from, to] = [keyAt(index), keyAt(index + 1)];
    if (to.time - from.time < 1e-5 || time <= from.time || interpolation === NEAREST) return from.value;
    if (from.handles) return onBezier(from, to, time);
    const share = eased(Math.min((time - from.time) / (to.time - from.time), 1), from.easing);
    if (interpolation !== CUBIC) return mixed(curve, from.value, to.value, share);
    // Catmull-Rom over uneven times, by Barry and Goldman's pyramid.
    const four = [keyAt(index - 1), from, to, keyAt(index + 2)];
    const now = from.time + share * (to.time - from.time);
    const between = (a: number[], b: number[], first: number, last: number): number[] => {
      const span = four[last].time - four[first].time;
      return mixed(curve, a, b, span > 1e-5 ? (now - four[first].time) / span : Number(first === 0));
    };
    const low = [0, 1, 2].map((at) => between(four[at].value, four[at + 1].value, at, at + 1));
    return between(between(low[0], low[1], 0, 2), between(low[1], low[2], 1, 3), 1, 2);
  });
}
