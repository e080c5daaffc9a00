import { DEGREES, type Quaternion, Vector3 } from '../base/algebra.js';
import { mean } from '../base/series.js';
import { replaceTracks } from '../edit/keys.js';
import { Recording } from '../edit/recording.js';
import { SampledClip } from '../measure/sampled-clip.js';
import { lineage, POSE } from '../motion/model.js';
import { PoseEditor } from '../motion/pose-editor.js';
import { soundRangeOf } from '../profile/stray-frames.js';
import { carry, looseFeet, looseLimbs } from '../rig/carried.js';
import { humanoidOf } from '../rig/humanoid.js';
import { isHumanoid, LEG, SIDES } from '../rig/roles.js';
import { scaleOf } from '../rig/size.js';
import { contactSlideOf, floorErrorOf } from './fidelity.js';
import { UNSEEN_SLIDE } from './grade.js';
import { legGoals } from './leg-goals.js';
import { BONES, type Correction, perBone, solveLegs } from './leg-solver.js';
import { Pairing } from './pairing.js';
import { areBothVrm, type Placement } from './placement.js';
import { bodyRises, lyingOf } from './rises.js';
import { settle } from './settle.js';
import { easeToeOff } from './toe-off.js';
import { asRotation, UNSEEN_TURN } from './turns.js';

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

/** While a planted sole is further off than this, in metres at the reference height, it is set down whatever that costs. */
const [NEAR_ENOUGH, MOST_SETTLINGS] = [0.007, 3];

/** The clip with its hips raised and its legs turned by each frame's correction. */
function corrected(plain: SampledClip, corrections: Correction[]): SampledClip {
  const { character, motion } = plain;
  const { rig } = character.model;
  const target = humanoidOf(character);
  const legs = SIDES.map((side) => LEG.flatMap((part) => target.node(`${side}${part}`) ?? []));
  const [hips, loose] = [target.node('hips') as number, [...looseLimbs(target), ...looseFeet(target)]];
  const recording = new Recording(motion, rig, legs.flat(), [...loose.map(({ node }) => node), hips]);
  const editor = new PoseEditor(rig);
  for (const [frame, { rise, turns }] of corrections.entries()) {
    editor.load(motion.poseAt(frame));
    // Each joint's world rotation is turned, and its parent's turn taken back. Toes get no turn, and so stay flat.
    const locals = legs.flatMap((nodes, leg) => {
      const turnOf = (node: number): Quaternion => asRotation(turns[leg][BONES[nodes.indexOf(node)]] ?? new Vector3());
      return nodes.map((node) => {
        const carrier = lineage(rig, rig.parents[node]).find((above) => nodes.includes(above)) ?? -1;
        const parent = turnOf(carrier).multiply(editor.rotation(rig.parents[node]));
        return { node, local: parent.invert().multiply(turnOf(node)).multiply(editor.rotation(node)).normalize() };
      });
    });
    editor.setPosition(hips, editor.position(hips).add(new Vector3(0, rise, 0)));
    for (const { node, local } of locals) local.toArray(editor.local, node * POSE + 3);
    carry(editor, loose);
    recording.record(frame, editor.local);
  }
  return new SampledClip(character, replaceTracks(motion.clip, recording.tracks()), plain.facts, motion.timeline);
}

/** Moves a correction part of the way to another, and returns the most degrees that a bone changed by. */
function approach(correction: Correction, goal: Correction, share: number): number {
  correction.rise += share * (goal.rise - correction.rise);
  const changes = correction.turns.flatMap((own, leg) =>
    BONES.map((bone) => own[bone].clone().distanceTo(own[bone].lerp(goal.turns[leg][bone], share))),
  );
  return Math.max(...changes) * DEGREES;
}

/** Degrees over all frames, of the thighs or of the shins, whichever turn more. */
function meanTurn(corrections: Correction[]): number {
  const turns = corrections.flatMap((correction) => correction.turns);
  return (
    Math.max(mean(turns.map(({ thigh }) => thigh.length())), mean(turns.map(({ shin }) => shin.length()))) * DEGREES
  );
}

/** Each frame's correction blended with those a thirtieth of a second either side. The ends stay. */
function ease(corrections: Correction[], clip: SampledClip): Correction[] {
  const [first, last] = soundRangeOf(clip);
  return corrections.map(({ rise, turns }, frame) => {
    const reach = Math.max(Math.min(clip.stride, frame - first, last - frame), 0);
    const [before, after] = [corrections[frame - reach], corrections[frame + reach]];
    return {
      rise: 0.4 * rise + 0.3 * (before.rise + after.rise),
      turns: turns.map((own, leg) =>
        perBone((bone) => before.turns[leg][bone].clone().lerp(after.turns[leg][bone], 0.5).lerp(own[bone], 0.4)),
      ),
    };
  });
}

/** Raises the body, and turns the legs as little as will do. */
function turnLegs(start: Pairing): Pairing {
  const { source, result: plain, placement } = start;
  const target = humanoidOf(plain.character);
  const { limit, meanLimit, lyingGive } = start.isAlike ? LIKE : UNLIKE;
  let softness = 1;
  const rises = bodyRises(start);
  const corrections = rises.map((rise) => ({ rise, turns: SIDES.map(() => perBone(() => new Vector3())) }));
  let result = corrected(plain, corrections);
  const lying = lyingOf(result).map((share, frame) => (share + lyingOf(source)[frame]) / 2);

  for (let pass = 0, change = Infinity; pass < MOST_PASSES && change > SETTLED; pass++) {
    // While the legs turn by more than they may on average, misses are forgiven more.
    softness = Math.max(softness * Math.min(meanTurn(corrections) / meanLimit, 1.25) ** 2, 1);
    const pair = new Pairing(source, result, placement);
    const goals = SIDES.map((_, foot) => legGoals(pair, foot, corrections));
    change = 0;
    for (const [frame, correction] of corrections.entries()) {
      const stance = {
        legs: goals.map((own) => own[frame]),
        left: pair.halfway('rightUpperLeg', 'leftUpperLeg', frame).normalize(),
        rise: rises[frame],
        riseGive: lyingGive + (1 - lying[frame]) ** 4,
      };
      // Whole steps would swing to and fro where a sole comes and goes from the floor.
      change = Math.max(
        change,
        approach(correction, solveLegs(stance, target.unit * softness, limit), pass === 0 ? 0.7 : 0.5),
      );
    }
    result = corrected(plain, corrections);
  }
  // Between unlike rigs the turns are large and can change abruptly, so they are eased and the soles set down again.
  if (!start.isAlike) result = corrected(plain, ease(corrections, source));
  return new Pairing(source, result, placement);
}

const solesAreDown = (pair: Pairing): boolean => floorErrorOf(pair) <= NEAR_ENOUGH * scaleOf(pair.result.character);

/** The worse of floor error and slide, as a multiple of what goes unseen. */
const missOf = (pair: Pairing): number =>
  Math.max(floorErrorOf(pair) / NEAR_ENOUGH, contactSlideOf(pair) / UNSEEN_SLIDE) / scaleOf(pair.result.character);

/**
 * Small turns of the legs are undone on the way back and a flattened foot is not, so between like rigs the legs are
 * tried alone first.
 */
function followSoles(given: Pairing): Pairing {
  if (!given.isAlike) return turnLegs(easeToeOff(given));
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
