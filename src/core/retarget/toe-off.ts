import { DEGREES, Quaternion, Vector3 } from '../base/algebra.js';
import { replaceTracks } from '../edit/keys.js';
import { Recording } from '../edit/recording.js';
import { SampledClip } from '../measure/sampled-clip.js';
import { PoseEditor } from '../motion/pose-editor.js';
import { type Humanoid, humanoidOf } from '../rig/humanoid.js';
import { SIDES } from '../rig/roles.js';
import { toTPose } from '../rig/t-pose.js';
import { smoothed } from './bridge.js';
import { Pairing } from './pairing.js';
import { bodyRises } from './rises.js';
import { solesOf } from './soles.js';

// A foot that is longer than the source's, or has toes where a capture has none, goes through the floor when it is tipped
// as steeply. Lifting it out by the knee would kick it backwards. So the toes bend and the heel rises less, as on a real
// foot, which leaves the leg as the source has it.

/** Degrees by which toes bend up against their foot, at most. */
const TOE_BEND = 50;
/** The share of its downward pitch that a foot gives up, at most. */
const FOOT_GIVE = 0.4;
// Lengths are metres at the reference height.
/** A sole that is too low by no more than this is left to the legs. */
const LEFT_TO_LEGS = 0.015;
/** A foot that swings clears the floor by this, and need not go as high as the source's. */
const SWING_CLEARANCE = 0.03;
/** Flattening is taken to lift a sole by this at least, so that a foot which it hardly helps does not flip to and fro. */
const LEAST_LIFT = 0.02;
/** In double support the body takes half of a foot's miss, so each pass halves what is left. */
const PASSES = 4;

const [LEFT, UP, FORWARD] = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];

/** Turns one foot and its toes towards the level, by `share` of all that they can give. */
function flatten(editor: PoseEditor, target: Humanoid, foot: number, toes: number | undefined, share: number): void {
  const fromFlat = (node: number): Quaternion =>
    editor.rotation(node).multiply(toTPose(target).rotations[node].clone().invert());
  const hinge = LEFT.clone().applyQuaternion(fromFlat(foot));
  const ahead = hinge.clone().cross(UP);
  // A foot that lies on its side has no pitch to give.
  const upright = ahead.lengthSq();
  const pitchOf = (node: number): number => {
    const along = FORWARD.clone().applyQuaternion(fromFlat(node));
    // It fades past the vertical, where the sole turns up and the foot rests on its instep.
    const pitch = Math.max(Math.atan2(-along.y, along.dot(ahead)), 0);
    return Math.min(pitch, 2 * (Math.PI - pitch));
  };
  const raised = (node: number, radians: number): Quaternion =>
    editor.rotation(node).premultiply(new Quaternion().setFromAxisAngle(hinge, -share * upright * radians));
  const footPitch = pitchOf(foot);
  const leastToePitch = Math.max((1 - FOOT_GIVE) * footPitch - TOE_BEND / DEGREES, 0);
  const toeRotation = toes === undefined ? undefined : raised(toes, Math.max(pitchOf(toes) - leastToePitch, 0));
  editor.setRotation(foot, raised(foot, FOOT_GIVE * footPitch));
  if (toes !== undefined && toeRotation) editor.setRotation(toes, toeRotation);
}

/** `shares` are by foot and frame. */
function flattened({ character, motion, facts, frames }: SampledClip, shares: number[][]): SampledClip {
  const target = humanoidOf(character);
  const feet = SIDES.map((side) => ({ foot: target.node(`${side}Foot`) as number, toes: target.node(`${side}Toes`) }));
  const nodes = feet.flatMap(({ foot, toes }) => (toes === undefined ? [foot] : [foot, toes]));
  const recording = new Recording(motion, character.model.rig, nodes, []);
  const editor = new PoseEditor(character.model.rig);
  for (let frame = 0; frame < frames; frame++) {
    editor.load(motion.poseAt(frame));
    for (const [at, { foot, toes }] of feet.entries())
      if (shares[at][frame] > 0) flatten(editor, target, foot, toes, shares[at][frame]);
    recording.record(frame, editor.local);
  }
  return new SampledClip(character, replaceTracks(motion.clip, recording.tracks()), facts, motion.timeline);
}

/** By foot and frame, how much too low the sole is once the body has risen, beyond what is left to the legs. */
function depthsOf(pair: Pairing): number[][] {
  const { unit } = humanoidOf(pair.result.character);
  const rises = bodyRises(pair);
  return solesOf(pair.result).map(({ heights }, foot) =>
    rises.map((rise, frame) => {
      const wanted = Math.min(pair.placeHeight(pair.clearance(foot, frame)), SWING_CLEARANCE * unit);
      return wanted - heights[frame] - rise - LEFT_TO_LEGS * unit;
    }),
  );
}

/** The pairing with the result's tipped feet flattened as far as keeps them out of the floor. */
export function easeToeOff(start: Pairing): Pairing {
  const { source, result: plain, placement } = start;
  if (depthsOf(start).every((depths) => depths.every((depth) => depth <= 0))) return start;
  const throughout = (share: number): number[][] => SIDES.map(() => new Array<number>(plain.frames).fill(share));
  const flattest = solesOf(flattened(plain, throughout(1)));
  const leastLift = LEAST_LIFT * humanoidOf(plain.character).unit;
  let [pair, shares] = [start, throughout(0)];
  for (let pass = 0; pass < PASSES; pass++) {
    shares = depthsOf(pair).map((depths, foot) =>
      depths.map((depth, frame) => {
        const lift = Math.max(flattest[foot].heights[frame] - solesOf(plain)[foot].heights[frame], leastLift);
        return Math.min(Math.max(shares[foot][frame] + depth / lift, 0), 1);
      }),
    );
    shares = shares.map((own) => smoothed(source, own));
    pair = new Pairing(source, flattened(plain, shares), placement);
  }
  return pair;
}
