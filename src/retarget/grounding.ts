import { DEGREES, Vector3 } from '../base/algebra.js';
import { replaceTracks } from '../edit/keys.js';
import { PoseEditor } from '../edit/pose.js';
import { Performance } from '../measure/subject.js';
import { isHumanoid, LEG, SIDES } from '../rig/roles.js';
import { alikeInProportion, figureOf } from './figure.js';
import { legGoals } from './leg-goals.js';
import { asRotation, BONES, type Correction, perBone, solveLegs } from './leg-solver.js';
import { Pairing } from './pairing.js';
import { Recording } from './recording.js';
import { bodyRises, lyingOf } from './rises.js';
import { looseFeet, type Placement } from './transfer.js';

/** Degrees by which a thigh or shin may turn between rigs of like proportions, and of unlike. */
const [LIKE_LIMIT, UNLIKE_LIMIT] = [7.8, 30];
/** The solution is refined until no bone changes by this many degrees, or this many times. */
const [SETTLED, MOST_PASSES] = [0.03, 16];

function corrected(plain: Performance, corrections: Correction[]): Performance {
  const { character, motion } = plain;
  const { rig } = character.model;
  const target = figureOf(character);
  const legs = SIDES.map((side) => LEG.flatMap((part) => target.node(`${side}${part}`) ?? []));
  const [hips, loose] = [target.node('hips') as number, looseFeet(target)];
  const recording = new Recording(motion, rig, legs.flat(), [...loose.map(({ foot }) => foot), hips]);
  const editor = new PoseEditor(rig);
  for (const [frame, { rise, turns }] of corrections.entries()) {
    editor.load(motion.poseAt(frame));
    // Toes keep their rotation in the world, and so stay flat under a heel that moves.
    const rotations = legs.map((nodes, leg) =>
      nodes.map((node, at) => editor.rotation(node).premultiply(asRotation(turns[leg][BONES[at]] ?? new Vector3()))),
    );
    editor.setPosition(hips, editor.position(hips).add(new Vector3(0, rise, 0)));
    for (const [leg, nodes] of legs.entries())
      for (const [at, node] of nodes.entries()) editor.setRotation(node, rotations[leg][at]);
    for (const { foot, carried } of loose) editor.setPosition(foot, carried(editor));
    recording.record(frame, editor.local);
  }
  return new Performance(character, replaceTracks(motion.clip, recording.tracks()), plain.facts, motion.timeline);
}

/** Moves a correction part of the way to another, and returns the most degrees that a bone changed by. */
function approach(correction: Correction, goal: Correction, share: number): number {
  correction.rise += share * (goal.rise - correction.rise);
  const changes = correction.turns.flatMap((own, leg) =>
    BONES.map((bone) => own[bone].clone().distanceTo(own[bone].lerp(goal.turns[leg][bone], share))),
  );
  return Math.max(...changes) * DEGREES;
}

/** Keeps the source's contacts, by raising the body and by turning the legs as little as will do. */
export function keepContacts(source: Performance, plain: Performance, placement: Placement): Performance {
  if (![source, plain].every(({ character }) => isHumanoid(character.roles))) return plain;
  const target = figureOf(plain.character);
  const limit = alikeInProportion(figureOf(source.character), target) ? LIKE_LIMIT : UNLIKE_LIMIT;
  const rises = bodyRises(source, plain, placement.scale);
  const corrections = rises.map((rise) => ({ rise, turns: SIDES.map(() => perBone(() => new Vector3())) }));
  let result = corrected(plain, corrections);
  const lying = lyingOf(result).map((share, frame) => (share + lyingOf(source)[frame]) / 2);

  for (let pass = 0, change = Infinity; pass < MOST_PASSES && change > SETTLED; pass++) {
    const pair = new Pairing(source, result, placement);
    const goals = SIDES.map((_, foot) => legGoals(pair, foot, corrections));
    change = 0;
    for (const [frame, correction] of corrections.entries()) {
      const stance = {
        legs: goals.map((own) => own[frame]),
        left: pair.halfway('rightUpperLeg', 'leftUpperLeg', frame).normalize(),
        rise: rises[frame],
        // A body that lies on the floor cannot move for the sake of its feet.
        riseGive: 0.001 + (1 - lying[frame]) ** 4,
      };
      // Whole steps would swing to and fro where a sole comes and goes from the floor.
      change = Math.max(change, approach(correction, solveLegs(stance, target.unit, limit), pass === 0 ? 0.7 : 0.5));
    }
    result = corrected(plain, corrections);
  }
  return result;
}
