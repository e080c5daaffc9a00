import { lazy } from '../../base/lazy.js';
import {
  buildKeyframes,
  evaluateCurve,
  FBX_TIME_UNIT,
  type FBXCurveData,
  type FBXNode,
  parseExtrapolation,
} from './babylon/index.js';
import { child, numbersOf } from './records.js';

/** One number over time. */
export interface Curve {
  /** Times are seconds on the file's clock. A large take has millions of keys, so they are decoded anew on each call. */
  keys(): { times: ArrayLike<number>; values: ArrayLike<number> };
  /** The values at ascending times; undefined if it has no keys. */
  sample(times: number[]): Float64Array | undefined;
}

/** A curve whose keys Babylon has read. */
export function wrapCurve(curve: FBXCurveData): Curve {
  return {
    keys: () => ({ times: curve.keys.map(({ time }) => time), values: curve.keys.map(({ value }) => value) }),
    sample: (times) => Float64Array.from(times, (time) => evaluateCurve(curve, time, 0)),
  };
}

/** Per key, which of the curve's sets of flags and tangents it has. Runs of keys share one. */
function attributeIndices(runs: ArrayLike<number>, sets: number, keys: number): Int32Array {
  const indices = new Int32Array(keys);
  let key = 0;
  for (let set = 0; set < runs.length; key += runs[set++]) indices.fill(set, key, key + runs[set]);
  return key === keys ? indices : indices.map((_, own) => Math.min(own, sets - 1));
}

/** The curve with its tangents solved, which is needed only between keys. */
function solvedCurve(record: FBXNode, values: ArrayLike<number>): FBXCurveData {
  const [ticks, flags, tangents, runs] = ['KeyTime', 'KeyAttrFlags', 'KeyAttrDataFloat', 'KeyAttrRefCount'].map(
    (name) => numbersOf(record, name),
  );
  const sets = attributeIndices(runs, flags.length, values.length);
  const keys = buildKeyframes(ticks, values, (key) => {
    const part = (k: number): number =>
      Number.isFinite(tangents[sets[key] * 4 + k]) ? tangents[sets[key] * 4 + k] : 0;
    return { flags: flags[sets[key]] ?? 0, data: [part(0), part(1), part(2), part(3)] };
  });
  const [preExtrapolation, postExtrapolation] = ['Pre-Extrapolation', 'Post-Extrapolation'].map((name) => {
    const field = (own: string): unknown => child(child(record, name), own)?.properties[0]?.value;
    return parseExtrapolation(field('Type'), field('Repetition'));
  });
  return { channel: '', keys, preExtrapolation, postExtrapolation };
}

/** An AnimationCurve of FBX 7. Most are baked, with a key on every frame, and are then sampled without solving. */
export function readCurve(record: FBXNode): Curve {
  const keys: Curve['keys'] = () => {
    const times = new Float64Array(numbersOf(record, 'KeyTime'));
    for (let key = 0; key < times.length; key++) times[key] /= FBX_TIME_UNIT;
    const values = new Float32Array(numbersOf(record, 'KeyValueFloat'));
    return times.length === values.length ? { times, values } : { times: [], values: [] };
  };
  const sample: Curve['sample'] = (wanted) => {
    const { times, values } = keys();
    if (times.length === 0) return undefined;
    const samples = new Float64Array(wanted.length);
    if (times.length === 1) return samples.fill(values[0]);
    const solved = lazy((own: FBXNode) => solvedCurve(own, values));
    for (let frame = 0, key = 0; frame < wanted.length; frame++) {
      while (key + 1 < times.length && times[key + 1] <= wanted[frame]) key++;
      samples[frame] = times[key] === wanted[frame] ? values[key] : evaluateCurve(solved(record), wanted[frame], 0);
    }
    return samples;
  };
  return { keys, sample };
}
