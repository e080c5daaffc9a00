import { DEGREES, Vector3 } from '../base/algebra.js';
import { getVector } from '../base/flat.js';
import { between, mean } from '../base/series.js';
import { holdingOffsets, wrapOf } from '../edit/hold-feet.js';
import { soundRangeOf } from '../profile/stray-frames.js';
import { humanoidOf } from '../rig/humanoid.js';
import { SIDES } from '../rig/roles.js';
import { type Corrections, LEG_SIZE, type LegGoals } from './leg-solver.js';
import type { Pairing } from './pairing.js';
import { flatFoot, type Sole, solesOf } from './soles.js';

/** Metres at the reference height. A sole is planted up to the first, and matters much less with each `LIFTING` above it. */
const [PLANTED, LIFTING] = [0.012, 0.02];
/** Degrees past flat at which a heel starts to count as raised, and is fully so. */
const [HEEL_RISING, HEEL_RAISED] = [3, 15];
/** How many times more readily a foot pitches on its instep than on its toes. */
const INSTEP_FREEDOM = 2;

const felt = (height: number): number =>
  height <= PLANTED ? height : PLANTED + LIFTING * Math.tanh((height - PLANTED) / LIFTING);

/** How much it matters that a sole is at one height and not the other: 1 on the floor, and nothing well above it. */
function plantedness(a: number, b: number): number {
  const low = Math.min(a, b);
  const high = Math.max(a, b) + 1e-4;
  return (felt(high) - felt(low)) / (high - low);
}

/** Degrees by which a bone points down. */
const pitchOf = ({ x, y, z }: Vector3): number => Math.atan2(-y, Math.sqrt(x * x + z * z)) * DEGREES;

/**
 * Makes the function that says what one leg must do to follow the source's sole, given the result's sole and the
 * corrections that it already has, which are discounted.
 */
export function legGoals(pair: Pairing, foot: number): (sole: Sole, applied: Corrections) => LegGoals {
  const { source, result } = pair;
  const { frames } = source;
  const { unit } = humanoidOf(result.character);
  const flat = mean([source, result].map(({ character }) => pitchOf(flatFoot(humanoidOf(character), SIDES[foot]))));
  const haveBalls = [source, result].every(({ character }) => character.roles.joints.has(`${SIDES[foot]}Toes`));
  const own = solesOf(source)[foot];
  const [ownBones, ownShifts] = [pair.placed(own.bones), pair.placed(own.shifts)];
  const [first, last] = soundRangeOf(source);
  const wrap = wrapOf(source);
  const [reach, before, bone, turn] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
  const bones = new Float32Array(frames * LEG_SIZE);
  const slips = new Float64Array(frames * 3);
  const [lifts, holds, planted, heels] = [0, 1, 2, 3].map(() => new Float64Array(frames));

  return (sole, { rises, turns }) => {
    for (let at = 0; at < bones.length; at++)
      bones[at] = haveBalls || at % LEG_SIZE < 6 ? (ownBones[at] + sole.bones[at]) / 2 : 0;
    let wasDown = 0;
    for (let frame = 0; frame < frames; frame++) {
      // How far the leg's turns have moved its sole.
      reach.set(0, 0, 0);
      for (let at = frame * LEG_SIZE; at < (frame + 1) * LEG_SIZE; at += 3)
        reach.add(getVector(turns[foot], at, turn).cross(getVector(bones, at, bone)));
      const height = sole.heights[frame];
      const wanted = pair.placeHeight(pair.clearance(foot, frame, height));
      const down = plantedness(wanted / unit, height / unit);
      lifts[frame] = wanted - height + reach.y + rises[frame];
      holds[frame] = frame > first && frame <= last ? down * wasDown : 0;
      planted[frame] = down * down * down;
      // Past the vertical a foot rests on its instep, and has no sole to keep flat however level it lies.
      const upturned = between((own.uprights[frame] + sole.uprights[frame]) / 2, 0, -0.5);
      heels[frame] = Math.max(between(pitchOf(bone) - flat, HEEL_RISING, HEEL_RAISED), INSTEP_FREEDOM * upturned);
      slips[frame * 3] = sole.shifts[frame * 3] - ownShifts[frame * 3] - reach.x + before.x;
      slips[frame * 3 + 2] = sole.shifts[frame * 3 + 2] - ownShifts[frame * 3 + 2] - reach.z + before.z;
      before.copy(reach);
      wasDown = down;
    }
    const offsets = holdingOffsets({ slips, planted: holds }, source.fps, wrap);
    for (let frame = 0; frame < frames; frame++) offsets[frame * 3 + 1] = lifts[frame];
    return { bones, offsets, planted, heels };
  };
}
