import { DEGREES, type Vector3 } from '../base/algebra.js';
import { between, mean } from '../base/series.js';
import { holdingOffsets, wrapOf } from '../edit/hold-feet.js';
import { soundRangeOf } from '../profile/stray-frames.js';
import { humanoidOf } from '../rig/humanoid.js';
import { SIDES } from '../rig/roles.js';
import { type Correction, type LegGoal, soleShift } from './leg-solver.js';
import type { Pairing } from './pairing.js';
import { flatFoot, solesOf, soleUpOf } from './soles.js';

/** Metres at the reference height. A sole is planted up to the first, and matters much less with each `LIFTING` above it. */
const [PLANTED, LIFTING] = [0.012, 0.02];
/** Degrees past flat at which a heel starts to count as raised, and is fully so. */
const HEEL_RAISED = [3, 15] as const;
/** How many times more readily a foot pitches on its instep than on its toes. */
const INSTEP_FREEDOM = 2;

/** How much it matters that a sole is at one height and not the other: 1 on the floor, and nothing well above it. */
function plantedness(a: number, b: number): number {
  const felt = (height: number): number =>
    Math.min(height, PLANTED) + LIFTING * Math.tanh(Math.max(height - PLANTED, 0) / LIFTING);
  const [low, high] = [Math.min(a, b), Math.max(a, b) + 1e-4];
  return (felt(high) - felt(low)) / (high - low);
}

/** Degrees by which a bone points down. */
const pitchOf = ({ x, y, z }: Vector3): number => Math.atan2(-y, Math.hypot(x, z)) * DEGREES;

/** Per frame, what one leg must do to follow the source's sole. `applied` is what the result already has, and is discounted. */
export function legGoals(pair: Pairing, foot: number, applied: Correction[]): LegGoal[] {
  const { source, result } = pair;
  const side = SIDES[foot];
  const { unit } = humanoidOf(result.character);
  const flat = mean([source, result].map(({ character }) => pitchOf(flatFoot(humanoidOf(character), side))));
  // Past the vertical a foot rests on its instep, and has no sole to keep flat however level it lies.
  const upturned = (frame: number): number =>
    between(mean([source, result].map((clip) => soleUpOf(clip, side, frame).y)), 0, -0.5);
  const states = applied.map(({ rise, turns }, frame) => {
    const bones = {
      thigh: pair.halfway(`${side}UpperLeg`, `${side}LowerLeg`, frame),
      shin: pair.halfway(`${side}LowerLeg`, `${side}Foot`, frame),
      foot: pair.halfway(`${side}Foot`, `${side}Toes`, frame),
    };
    const reach = soleShift(turns[foot], bones);
    const [wanted, height] = [pair.placeHeight(pair.clearance(foot, frame)), solesOf(result)[foot].heights[frame]];
    const [ownShift, shift] = pair.both((clip) => solesOf(clip)[foot].shifts[frame]);
    return {
      bones,
      reach,
      slip: shift.sub(ownShift),
      lift: wanted - height + reach.y + rise,
      planted: plantedness(wanted / unit, height / unit),
    };
  });

  const [first, last] = soundRangeOf(source);
  const steps = states.map(({ slip, reach, planted }, frame) => {
    const before = states[Math.max(frame - 1, 0)];
    return {
      slip: slip.sub(reach).add(before.reach),
      planted: frame > first && frame <= last ? planted * before.planted : 0,
    };
  });
  const course = holdingOffsets(steps, source.fps, wrapOf(source));
  return states.map(({ bones, lift, planted }, frame) => ({
    bones,
    offset: course[frame].setY(lift),
    planted: planted ** 3,
    heel: Math.max(between(pitchOf(bones.foot) - flat, ...HEEL_RAISED), INSTEP_FREEDOM * upturned(frame)),
  }));
}
