import type { Clip, Track } from '../formats/clip.js';
import { deviation, largest, morphReachOf, shellsOf } from '../measure/deviation.js';
import { quaternionAngle, slerp } from '../motion/interpolate.js';
import { matrixAt, parentScale, restWorld } from '../motion/kinematics.js';
import { lineage, subtree } from '../motion/model.js';
import type { Motion } from '../motion/motion.js';
import type { Character } from '../rig/character.js';
import { feetOf } from '../rig/feet.js';
import { SIDES } from '../rig/roles.js';
import { reachOf, sizeOf } from '../rig/size.js';
import { resampleClip } from './resample.js';

export interface Reduction {
  clip: Clip;
  /** The worst world-space error at any joint or its skin, in metres. */
  error: number;
}

/** Hands and feet touch things, so they get this share of the budget. */
const CONTACT_SHARE = 0.5;
/** The range of multiples of each track's estimated share that is searched. */
const [MOST_FACTOR, LEAST_FACTOR] = [2, 0.01];

/** The coarsest `resample` whose measured error is within `tolerance` metres; failing that, the clip as it is. */
export async function resampleWithin(character: Character, motion: Motion, tolerance: number): Promise<Reduction> {
  // An error of e in a quaternion component moves the far end of a body by some ten times e of its size.
  const start = tolerance / (10 * Math.max(sizeOf(character).value, 1));
  for (const component of tolerance > 0 ? [start, start / 8, start / 100] : []) {
    const clip = await resampleClip(motion.clip, component);
    const error = largest(deviation(character, motion, clip));
    if (error <= tolerance) return { clip, error };
  }
  return { clip: motion.clip, error: 0 };
}

/** Drops every key that `budget` metres allow, measured at the joints and their skin. */
export function reduceWithin(character: Character, motion: Motion, budget: number): Reduction {
  const { rig } = character.model;
  const hands = SIDES.flatMap((side) => character.roles.joints.get(`${side}Hand`) ?? []);
  const allowed = new Float64Array(rig.names.length).fill(budget);
  for (const top of [...hands, ...feetOf(character).map(({ joint }) => joint)])
    for (const node of subtree(rig, top)) allowed[node] *= CONTACT_SHARE;

  // The joints of a chain share the budget of its end. Their errors seldom line up, so they add as a root sum.
  const animated = new Set(motion.channels.filter(({ moves }) => moves).map(({ node }) => node));
  const shares = allowed.slice();
  for (const [end, limit] of allowed.entries()) {
    const chain = lineage(rig, end).filter((node) => animated.has(node));
    for (const node of chain) shares[node] = Math.min(shares[node], limit / Math.sqrt(chain.length));
  }
  const attempt = (factor: number): Reduction | undefined => {
    const tracks = motion.clip.tracks.map((track) =>
      thin(track, (factor * shares[track.node]) / leverOf(character, track)),
    );
    const clip = { ...motion.clip, tracks };
    const errors = deviation(character, motion, clip);
    return errors.every((error, node) => error <= allowed[node]) ? { clip, error: largest(errors) } : undefined;
  };
  // The shares are an estimate, so they are scaled until the measured error fits: by halves, then by bisection.
  let factor = MOST_FACTOR;
  let best = attempt(factor);
  if (best) return best;
  while (!best && factor > LEAST_FACTOR) {
    factor /= 2;
    best = attempt(factor);
  }
  for (const step of best ? [2 ** (1 / 2), 2 ** (1 / 4)] : []) {
    const coarser = attempt(factor * step);
    if (coarser) [best, factor] = [coarser, factor * step];
  }
  return best ?? { clip: motion.clip, error: 0 };
}

/** World metres that the body moves for one unit of error in a track. */
function leverOf(character: Character, { node, path }: Track): number {
  const { rig } = character.model;
  if (path === 'translation') return parentScale(rig, node);
  if (path === 'weights')
    return (
      morphReachOf(character.model)
        .get(node)
        ?.reduce((sum, reach) => sum + reach, 0) ?? 1
    );
  const shell = shellsOf(character)[node] * matrixAt(restWorld(rig), node).getMaxScaleOnAxis();
  return Math.max(reachOf(character)[node] * sizeOf(character).value, shell);
}

/**
 * From each kept key, goes to the furthest one whose chord passes within `tolerance` of the keys between, found by
 * doubling and then bisection. Every span then spends the whole tolerance, which splitting at the worst key does not.
 */
function thin(track: Track, tolerance: number): Track {
  const { times, values, size } = track;
  if (track.interpolation !== 'LINEAR' || times.length <= 2) return track;
  const between = new Float64Array(size);
  const errorAt = (key: number, from: number, to: number): number => {
    const share = (times[key] - times[from]) / (times[to] - times[from]);
    if (track.path === 'rotation') {
      slerp(between, 0, values, from * 4, to * 4, share);
      return quaternionAngle(between, 0, values, key * 4);
    }
    let sum = 0;
    for (let k = 0; k < size; k++)
      sum += (values[from * size + k] * (1 - share) + values[to * size + k] * share - values[key * size + k]) ** 2;
    return Math.sqrt(sum);
  };
  const fits = (from: number, to: number): boolean => {
    if (to >= times.length) return false;
    // Two keys a half turn or more apart would read as a change of sign.
    let dot = 0;
    for (let k = 0; k < size && track.path === 'rotation'; k++) dot += values[from * 4 + k] * values[to * 4 + k];
    for (let key = from + 1; key < to; key++) if (!(errorAt(key, from, to) <= tolerance)) return false;
    return dot >= 0;
  };
  const last = times.length - 1;
  const keys = [0];
  for (let from = 0; from < last; keys.push(from)) {
    let span = 1;
    while (fits(from, from + 2 * span)) span *= 2;
    for (let step = span >> 1; step > 0; step >>= 1) if (fits(from, from + span + step)) span += step;
    from += span;
  }
  return {
    ...track,
    times: Float32Array.from(keys, (key) => times[key]),
    values: new Float32Array(keys.length * size).map(
      (_, at) => values[keys[Math.floor(at / size)] * size + (at % size)],
    ),
  };
}
