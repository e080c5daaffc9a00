import type { Keys, OtherTrack, Track } from '../formats/clip.js';

type Numbers = Float32Array | Float64Array;

/** The angle between two rotations, in radians, whatever their signs and lengths. */
export function quaternionAngle(a: Numbers, i: number, b: Numbers, j: number): number {
  const x = a[i + 3] * b[j] - a[i] * b[j + 3] - a[i + 1] * b[j + 2] + a[i + 2] * b[j + 1];
  const y = a[i + 3] * b[j + 1] - a[i + 1] * b[j + 3] - a[i + 2] * b[j] + a[i] * b[j + 2];
  const z = a[i + 3] * b[j + 2] - a[i + 2] * b[j + 3] - a[i] * b[j + 1] + a[i + 1] * b[j];
  const w = a[i] * b[j] + a[i + 1] * b[j + 1] + a[i + 2] * b[j + 2] + a[i + 3] * b[j + 3];
  // atan2 keeps its precision near zero, where acos of the dot product has none.
  return 2 * Math.atan2(Math.sqrt(x * x + y * y + z * z), Math.abs(w));
}

/** Spherical interpolation the short way round, as glTF requires. `t` may lie outside 0 to 1. */
export function slerp(out: Numbers, to: number, values: Numbers, i: number, j: number, t: number): void {
  let dot = 0;
  for (let k = 0; k < 4; k++) dot += values[i + k] * values[j + k];
  const angle = Math.acos(Math.min(Math.abs(dot), 1));
  const sine = Math.sin(angle);
  const first = sine > 1e-4 ? Math.sin((1 - t) * angle) / sine : 1 - t;
  const second = (sine > 1e-4 ? Math.sin(t * angle) / sine : t) * (dot < 0 ? -1 : 1);
  for (let k = 0; k < 4; k++) out[to + k] = values[i + k] * first + values[j + k] * second;
}

function hermite(out: Numbers, to: number, { values, size }: Keys, key: number, t: number, span: number): void {
  const from = (key * 3 + 1) * size;
  const end = t * t * (3 - 2 * t);
  const leaving = span * t * (t - 1) * (t - 1);
  const arriving = span * t * t * (t - 1);
  for (let k = 0; k < size; k++) {
    out[to + k] =
      values[from + k] * (1 - end) +
      values[from + size + k] * leaving +
      values[from + 2 * size + k] * arriving +
      values[from + 3 * size + k] * end;
  }
}

export function isRotation({ path, size }: Track | OtherTrack): boolean {
  return path === 'rotation' && size === 4;
}

export function sameKeys(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/**
 * The track's value at each of the ascending `times`, held before its first key and after its last.
 * A track keyed on exactly these times is returned as it is, so the result must not be written to.
 */
export function sampleTrack(track: Track | OtherTrack, times: Float32Array): Float32Array {
  const { times: keys, values, size, interpolation } = track;
  const cubic = interpolation === 'CUBICSPLINE';
  if (!cubic && sameKeys(keys, times)) return values;

  const out = new Float32Array(times.length * size);
  const turns = isRotation(track);
  let key = 0;
  for (let frame = 0; frame < times.length; frame++) {
    const time = times[frame];
    const to = frame * size;
    while (key + 1 < keys.length && keys[key + 1] <= time) key++;
    if (interpolation === 'STEP' || key + 1 === keys.length || time <= keys[key]) {
      const from = (cubic ? key * 3 + 1 : key) * size;
      for (let k = 0; k < size; k++) out[to + k] = values[from + k];
      continue;
    }
    const span = keys[key + 1] - keys[key];
    const t = (time - keys[key]) / span;
    const from = key * size;
    if (cubic) hermite(out, to, track, key, t, span);
    else if (turns) slerp(out, to, values, from, from + size, t);
    else for (let k = 0; k < size; k++) out[to + k] = values[from + k] * (1 - t) + values[from + size + k] * t;
  }
  return out;
}
