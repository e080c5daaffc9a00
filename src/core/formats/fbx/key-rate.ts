import { drivingCurves, type Stack } from './layers.js';

/** Frames a second, in order of preference: keys that fit 24 also fit 48, and sparse ones may fit several. */
const USUAL_RATES = [24, 30, 25, 24000 / 1001, 30000 / 1001, 48, 50, 60, 60000 / 1001, 72, 96, 100, 120];
/** Frames by which a key may miss. Over ten frames, 29.97 and 30 fps drift five times as far apart. */
const ON_FRAME = 0.002;
/** The share of the keyed moments that must be on frames. Animators slip a few keys between them. */
const MOST = 0.95;
/** Fewer moments than this are evenly spaced by chance. */
const LEAST_BAKED = 8;
/** Frames a second. Closer keys mark steps, and are no frames. */
export const FASTEST = 1000;

/** The moments at which any curve has a key, ascending, in seconds from the first. */
function keyedMoments(stack: Stack): number[] {
  const moments = new Set<number>();
  for (const curve of drivingCurves(stack)) {
    const { times } = curve.keys();
    // A lone key holds a value, wherever it is.
    if (times.length > 1) for (let key = 0; key < times.length; key++) moments.add(times[key]);
  }
  return [...moments].sort((a, b) => a - b).map((time, _, [first]) => time - first);
}

/** The frame rate on whose frames the takes are keyed; undefined if they have no keys, or fit no rate. */
export function keyRate(stacks: Stack[]): number | undefined {
  const takes = stacks.map(keyedMoments);
  const moments = takes.flatMap((own) => own.slice(1));
  const fits = (rate: number): boolean =>
    moments.filter((time) => Math.abs(time * rate - Math.round(time * rate)) < ON_FRAME).length >=
    MOST * moments.length;
  // A take that is baked at an unusual rate has its keys evenly spaced.
  const baked = takes
    .filter((own) => own.length >= LEAST_BAKED)
    .map((own) => Number(((own.length - 1) / own[own.length - 1]).toPrecision(9)))
    .filter((rate) => rate >= 1 && rate <= FASTEST);
  return moments.length > 0 ? [...USUAL_RATES, ...baked].find(fits) : undefined;
}
