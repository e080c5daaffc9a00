import { DEGREES, Vector3 } from '../base/algebra.js';
import { getVector, putVector } from '../base/flat.js';
import { SampledClip } from '../measure/sampled-clip.js';
import { positionAt } from '../motion/kinematics.js';
import { soundRangeOf } from '../profile/stray-frames.js';
import { humanoidOf } from '../rig/humanoid.js';
import { isHumanoid, SIDES } from '../rig/roles.js';
import { scaleOf } from '../rig/size.js';
import { contactSlideOf, floorErrorOf } from './fidelity.js';
import { UNSEEN_SLIDE } from './grade.js';
import { legGoals } from './leg-goals.js';
import { type Corrections, LEG_SIZE, solveLegs } from './leg-solver.js';
import { Pairing } from './pairing.js';
import { areBothVrm, type Placement } from './placement.js';
import { bodyRises, lyingOf, standsTall } from './rises.js';
import { settle } from './settle.js';
import { legJointsOf } from './soles.js';
import { easeToeOff } from './toe-off.js';
import { corrected, correctedSoles } from './turned-legs.js';
import { UNSEEN_TURN } from './turns.js';
import { worldsOf } from './worlds.js';

/**
 * Between rigs of like proportions and of unlike: the degrees by which a thigh or shin may turn, at most and on average, and
 * how readily a body that lies on the floor moves for the sake of its feet.
 */
const [LIKE, UNLIKE] = [
  { limit: UNSEEN_TURN, meanLimit: 2.95, lyingGive: 0.3 },
  { limit: 30, meanLimit: 30, lyingGive: 0.02 },
];
/** The solution is refined until no bone changes by this many degrees, or this many times. */
const [SETTLED, MOST_PASSES] = [0.03, 16];

/** Seconds. */
const LONG_TAKE = 60;

/** While a planted sole is further off than this, in metres at the reference height, it is set down whatever that costs. */
const [NEAR_ENOUGH, MOST_SETTLINGS] = [0.007, 3];

/** Moves corrections part of the way to others, and returns the most degrees that a bone changed by. */
function approach({ rises, turns }: Corrections, goal: Corrections, share: number): number {
  for (let frame = 0; frame < rises.length; frame++) rises[frame] += share * (goal.rises[frame] - rises[frame]);
  const [own, wanted] = [new Vector3(), new Vector3()];
  let most = 0;
  for (const [leg, series] of turns.entries()) {
    for (let at = 0; at < series.length; at += 3) {
      most = Math.max(most, getVector(series, at, own).distanceToSquared(getVector(goal.turns[leg], at, wanted)));
      putVector(series, at, own.lerp(wanted, share));
    }
  }
  return share * Math.sqrt(most) * DEGREES;
}

/** Degrees over all frames, of the thighs or of the shins, whichever turn more. */
function meanTurn({ rises, turns }: Corrections): number {
  const turn = new Vector3();
  const sums = [0, 3].map((bone) => {
    let sum = 0;
    for (const series of turns)
      for (let at = bone; at < series.length; at += LEG_SIZE) sum += getVector(series, at, turn).length();
    return sum;
  });
  return (Math.max(...sums) / (rises.length * turns.length)) * DEGREES;
}

/** Each frame's correction blended with those a thirtieth of a second either side. The ends stay. */
function ease({ rises, turns }: Corrections, clip: SampledClip): Corrections {
  const [first, last] = soundRangeOf(clip);
  const eased = (series: Float64Array, size: number): Float64Array =>
    series.map((value, at) => {
      const frame = Math.floor(at / size);
      const reach = size * Math.max(Math.min(clip.stride, frame - first, last - frame), 0);
      return 0.4 * value + 0.3 * (series[at - reach] + series[at + reach]);
    });
  return { rises: eased(rises, 1), turns: turns.map((series) => eased(series, LEG_SIZE)) };
}

/** Per frame, from the right hip joint to the left. */
function hipLineOf({ character, motion, frames }: SampledClip): Float32Array {
  const [left, right] = legJointsOf(character).map(([thigh]) => thigh);
  const [lines, worldAt] = [new Float32Array(frames * 3), worldsOf(motion, [left, right])];
  for (let frame = 0; frame < frames; frame++) {
    const world = worldAt(frame);
    putVector(lines, frame * 3, positionAt(world, left).sub(positionAt(world, right)));
  }
  return lines;
}

/** Raises the body, and turns the legs as little as will do. */
function turnLegs(start: Pairing): Pairing {
  const { source, result: plain, placement } = start;
  const { unit } = humanoidOf(plain.character);
  const { limit, meanLimit, lyingGive } = start.isAlike ? LIKE : UNLIKE;
  const rises = bodyRises(start);
  const corrections = {
    rises: Float64Array.from(rises),
    turns: SIDES.map(() => new Float64Array(plain.frames * LEG_SIZE)),
  };
  const lying = lyingOf(standsTall(plain).includes(0) ? corrected(plain, corrections) : plain);
  const ownLine = start.placed(hipLineOf(source));
  const stances = {
    across: hipLineOf(plain).map((value, at) => value + ownLine[at]),
    rises,
    riseGives: lyingOf(source).map((share, frame) => lyingGive + (1 - (share + lying[frame]) / 2) ** 4),
  };
  const [solesWith, goalsOf] = [correctedSoles(plain), SIDES.map((_, foot) => legGoals(start, foot))];

  for (let pass = 0, change = Infinity, softness = 1; pass < MOST_PASSES && change > SETTLED; pass++) {
    // While the legs turn by more than they may on average, misses are forgiven more.
    softness = Math.max(softness * Math.min(meanTurn(corrections) / meanLimit, 1.25) ** 2, 1);
    const goals = solesWith(corrections).map((sole, foot) => goalsOf[foot](sole, corrections));
    // Whole steps would swing to and fro where a sole comes and goes from the floor.
    change = approach(corrections, solveLegs(goals, stances, unit * softness, limit), pass === 0 ? 0.7 : 0.5);
  }
  // Between unlike rigs the turns are large and can change abruptly, so they are eased and the soles set down again.
  return new Pairing(source, corrected(plain, start.isAlike ? corrections : ease(corrections, source)), placement);
}

const solesAreDown = (pair: Pairing): boolean => floorErrorOf(pair) <= NEAR_ENOUGH * scaleOf(pair.result.character);

/** The worse of floor error and slide, as a multiple of what goes unseen. */
const missOf = (pair: Pairing): number =>
  Math.max(floorErrorOf(pair) / NEAR_ENOUGH, contactSlideOf(pair) / UNSEEN_SLIDE) / scaleOf(pair.result.character);

/**
 * Small turns of the legs are undone on the way back and a flattened foot is not, so between like rigs the legs are
 * tried alone first. In a long take they nearly always miss somewhere, and the trial would double the work.
 */
function followSoles(given: Pairing): Pairing {
  if (!given.isAlike || given.source.motion.clip.duration > LONG_TAKE) return turnLegs(easeToeOff(given));
  const byLegs = turnLegs(given);
  const eased = missOf(byLegs) > 1 ? easeToeOff(given) : given;
  if (eased === given) return byLegs;
  const byFeet = turnLegs(eased);
  return missOf(byFeet) < missOf(byLegs) ? byFeet : byLegs;
}

/** Keeps the source's contacts, with the least change to the pose. */
export function keepContacts(source: SampledClip, plain: SampledClip, placement: Placement): SampledClip {
  if (![source, plain].every(({ character }) => isHumanoid(character.roles))) return plain;
  const given = new Pairing(source, plain, placement);
  // A VRM plays as its format says for as long as its feet look planted.
  if (areBothVrm(humanoidOf(source.character), humanoidOf(plain.character)) && solesAreDown(given)) return plain;
  let pair = followSoles(given);
  for (let pass = 0; pass < MOST_SETTLINGS; pass++) {
    const mustSettle = pass === 0 && !pair.isAlike;
    if (!mustSettle && solesAreDown(pair)) break;
    const settled = new SampledClip(plain.character, settle(pair), plain.facts, plain.motion.timeline);
    pair = new Pairing(source, settled, placement);
  }
  return pair.result;
}
