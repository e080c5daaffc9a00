import { DEGREES, Vector3 } from '../base/algebra.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { lineage } from '../motion/model.js';
import { plantsOf } from '../profile/slide.js';
import { humanoidOf } from '../rig/humanoid.js';
import { isHumanoid, SIDES } from '../rig/roles.js';
import { scaleOf } from '../rig/size.js';
import { measureLines, spreadOf } from './lines.js';
import type { Fidelity, Spread } from './outcome.js';
import type { Pairing } from './pairing.js';
import { lyingOf } from './rises.js';
import { measureTwist } from './rolls.js';
import { solesOf } from './soles.js';
import { rotationCourse } from './worlds.js';

/** Metres at the reference height within which the source's sole is on the floor. */
const TOUCHING = 0.005;

export function floorErrorOf(pair: Pairing): number {
  const { source, result } = pair;
  const touching = TOUCHING * scaleOf(source.character);
  let error = 0;
  for (const [foot, { heights }] of solesOf(result).entries()) {
    for (let frame = 0; frame < heights.length; frame++) {
      const clearance = pair.clearance(foot, frame);
      // A thick body that lies on its back holds its heels off the floor, and should.
      const isLying = !pair.isAlike && lyingOf(source)[frame] > 0.1;
      if (isLying || Math.abs(clearance) > touching) continue;
      error = Math.max(error, Math.abs(heights[frame] - pair.placeHeight(clearance)));
    }
  }
  return error;
}

export function contactSlideOf(pair: Pairing): number {
  let slide = 0;
  for (const [foot, { ranges }] of plantsOf(pair.source).entries()) {
    const [own, other] = [pair.placed(solesOf(pair.source)[foot].shifts), solesOf(pair.result)[foot].shifts];
    for (const [from, to] of ranges) {
      const [drift, step, ownStep] = [new Vector3(), new Vector3(), new Vector3()];
      for (let frame = from + 1; frame <= to; frame++) {
        step.fromArray(other, frame * 3).sub(ownStep.fromArray(own, frame * 3));
        slide = Math.max(slide, drift.addScaledVector(step, 1 - pair.freedom(foot, frame)).length());
      }
    }
  }
  return slide;
}

/** How far the collar bones are rolled about their own length against the back, from the reference pose. */
function collarRollOf({ character, motion, frames }: SampledClip): Spread | undefined {
  const humanoid = humanoidOf(character);
  const { pose } = humanoid;
  const angles = SIDES.flatMap((side) => {
    const [collar, along] = [humanoid.node(`${side}Shoulder`), humanoid.bone(`${side}Shoulder`, `${side}UpperArm`)];
    // A Biped's collar bones hang on its neck.
    const back = lineage(pose.rig, pose.rig.parents[collar ?? -1] ?? -1).find((node) => node !== humanoid.node('neck'));
    if (collar === undefined || back === undefined || !along) return [];
    const [own, other] = [collar, back].map((node) => {
      const [rotation, fromReference] = [rotationCourse(motion, node), pose.rotation(node).invert()];
      return (frame: number) => rotation(frame).multiply(fromReference);
    });
    return Array.from({ length: frames }, (_, frame) => {
      const { x, y, z, w } = other(frame).invert().multiply(own(frame));
      return 2 * Math.atan2(Math.abs(along.x * x + along.y * y + along.z * z), Math.abs(w)) * DEGREES;
    });
  });
  return spreadOf(angles);
}

/** Measured on the finished result, in world space. Nothing here reads the T-poses by which the result was made. */
export function measureFidelity(pair: Pairing): Fidelity {
  const haveFeet = [pair.source, pair.result].every(({ character }) => isHumanoid(character.roles));
  return {
    ...measureLines(pair),
    twist: measureTwist(pair),
    collarRoll: collarRollOf(pair.result),
    ...(haveFeet && { contactSlide: contactSlideOf(pair), floorError: floorErrorOf(pair) }),
  };
}
