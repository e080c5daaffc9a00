import { DEGREES, Quaternion, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { mean } from '../base/series.js';
import { endsOf, heldTrack, restValue } from '../edit/keys.js';
import type { Clip } from '../formats/clip.js';
import { SampledClip } from '../measure/sampled-clip.js';
import { rotationAt } from '../motion/kinematics.js';
import { lineage, POSE } from '../motion/model.js';
import { BodyFrame } from '../rig/body-frame.js';
import { Character } from '../rig/character.js';
import { humanoidOf } from '../rig/humanoid.js';
import { neutralPose } from '../rig/neutral-pose.js';
import { type PoseSample, poseSamplesOf } from '../rig/pose-samples.js';
import { referenceOf } from '../rig/reference-pose.js';
import { isHumanoid, LIMB_SEGMENTS, SIDES } from '../rig/roles.js';
import { toTPose } from '../rig/t-pose.js';

// A skeleton that was fitted to a performer's markers rests in the solver's zero, which is no pose that the performer
// took: in CMU's the head is up to 20° off level, and the palms 40° off the thighs. What is level and straight is read
// instead from the moments at which the performer stands or walks at ease. That needs no rest pose, so the same motion
// gives the same result however its file is written.

/** The share by which a fitted skeleton's limbs differ from their twins, on average. A rigger mirrors them. */
const FITTED = 0.01;
/** Degrees from the vertical, at ease: of the trunk, of each thigh, and of each arm from shoulder to wrist. */
const [UPRIGHT, STANDING, HANGING] = [15, 40, 45];
/** Degrees from where a rest pose has it level and ahead. A head that is further off is acting. */
const MOST_HEAD_ERROR = 27;
/** Fewer samples at ease than this, or than half of a short take's, show a passing pose. */
const LEAST_SAMPLES = 15;

/** Whether it has no mesh, and its left and right were measured each on their own. */
export function isFitted(character: Character): boolean {
  if (character.model.parts.length > 0 || !isHumanoid(character.roles)) return false;
  const humanoid = humanoidOf(character);
  const differences = LIMB_SEGMENTS.map((segment) => {
    const [left, right] = SIDES.map((side) => {
      const [from, to] = segment.map((part) => humanoid.at(`${side}${part}`) as Vector3);
      return from.distanceTo(to);
    });
    return Math.abs(Math.log(left / right));
  });
  return mean(differences) > FITTED;
}

/** The head's turn from level and ahead, by the reference pose. */
function headTurn(character: Character, { world }: PoseSample): Quaternion {
  const head = character.roles.joints.get('head') as number;
  const { left } = new BodyFrame(character.roles.joints, world);
  return new Quaternion()
    .setFromAxisAngle(new Vector3(0, 1, 0), Math.atan2(left.z, left.x))
    .multiply(rotationAt(world, head))
    .multiply(toTPose(humanoidOf(character)).rotations[head].clone().invert());
}

function isAtEase(character: Character, sample: PoseSample): boolean {
  const body = new BodyFrame(character.roles.joints, sample.world);
  const isWithin = ({ y }: Vector3, degrees: number): boolean => y > Math.cos(degrees / DEGREES);
  const hasRestPose = referenceOf(character).source !== 'motion';
  return (
    isWithin(body.up, UPRIGHT) &&
    SIDES.every(
      (side) =>
        isWithin(body.bone(`${side}LowerLeg`, `${side}UpperLeg`), STANDING) &&
        isWithin(body.bone(`${side}Hand`, `${side}UpperArm`), HANGING),
    ) &&
    !(hasRestPose && headTurn(character, sample).angleTo(new Quaternion()) * DEGREES > MOST_HEAD_ERROR)
  );
}

/** The same character and motion with another rest pose. Undefined if it is never at ease. */
const calibratedOf = lazy((character: Character): { character: Character; headError: number } | undefined => {
  const { model, roles } = character;
  const { rig } = model;
  if (!isHumanoid(roles)) return undefined;
  const all = poseSamplesOf(model);
  const samples = all.filter((sample) => isAtEase(character, sample));
  if (samples.length === 0 || samples.length < Math.min(LEAST_SAMPLES, all.length / 2)) return undefined;
  const { local, world } = neutralPose(model, roles.joints, toTPose(humanoidOf(character)).facing, samples);
  if (!world.every(Number.isFinite)) return undefined;

  // Bones keep their lengths, and a joint that a clip does not key keeps its pose.
  const rest = rig.rest.slice();
  const hips = roles.joints.get('hips') as number;
  const posed = [...rig.parents.keys()].filter((node) => lineage(rig, node).includes(hips));
  for (const node of posed) rest.set(local.subarray(node * POSE + 3, node * POSE + 7), node * POSE + 3);
  const clips = model.clips.map((clip): Clip => {
    const keyed = new Set(clip.tracks.filter(({ path }) => path === 'rotation').map(({ node }) => node));
    const held = posed
      .filter((node) => !keyed.has(node))
      .map((node) => heldTrack(node, 'rotation', restValue(rig, node, 'rotation'), endsOf(clip)));
    return { ...clip, tracks: [...clip.tracks, ...held] };
  });
  const calibrated = new Character({ ...model, rig: { ...rig, rest }, clips }, character.path, character.facts);
  const tilt = new Vector3(0, 1, 0).applyQuaternion(
    headTurn(calibrated, samples[0]).invert().multiply(headTurn(character, samples[0])),
  );
  return { character: calibrated, headError: tilt.angleTo(new Vector3(0, 1, 0)) * DEGREES };
});

/** A take on its calibrated skeleton, and the degrees by which that levels its head. */
export function calibrate({
  character,
  motion,
  facts,
}: SampledClip): { clip: SampledClip; headError: number } | undefined {
  const found = calibratedOf(character);
  const keys = found?.character.model.clips[character.model.clips.indexOf(motion.clip)];
  return found && keys && { ...found, clip: new SampledClip(found.character, keys, facts, motion.timeline) };
}
