import { Vector3 } from '../base/algebra.js';
import { highest } from '../base/series.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { footstepsOf } from '../profile/footsteps.js';
import { travelOf } from '../profile/travel.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { feetOf } from '../rig/feet.js';
import { jointNamesOf } from '../rig/joint-name.js';
import { referencePosition } from '../rig/reference-pose.js';

/** The side that a foot is on: by role, by name, or by its place on a body that faces +Z. */
export function sideOfFoot(character: Character, joint: number): 'left' | 'right' {
  const { roles, model } = character;
  if (joint === roles.joints.get('leftFoot')) return 'left';
  if (joint === roles.joints.get('rightFoot')) return 'right';
  return jointNamesOf(model.rig)[joint].side ?? (referencePosition(character, joint).x > 0 ? 'left' : 'right');
}

function hindmostLeft(character: Character, feet: number[]): number | undefined {
  const lefts = feet.filter((joint) => sideOfFoot(character, joint) === 'left');
  return highest(lefts, (joint) => -referencePosition(character, joint).z);
}

/** The frame on which a foot lands for its longest stance. */
function landing(loop: SampledClip): number | undefined {
  const stepping = footstepsOf(loop).filter(({ strikes }) => strikes.length > 0);
  const joint = hindmostLeft(
    loop.character,
    stepping.map((foot) => foot.joint),
  );
  const { strikes = [], lifts = [] } = stepping.find((foot) => foot.joint === joint) ?? {};
  const steps = loop.frames - 1;
  return highest(strikes, (strike) => Math.min(...lifts.map((lift) => (lift - strike + steps) % steps)));
}

/** The frame on which a foot is furthest ahead of the hips, which is about when it lands. */
function furthestAhead(loop: SampledClip): number | undefined {
  const { character, motion, frames } = loop;
  const foot = hindmostLeft(
    character,
    feetOf(character).map(({ joint }) => joint),
  );
  if (foot === undefined) return undefined;
  const { hips } = bodyOf(character);
  const place = (node: number, frame: number): Vector3 => new Vector3().fromArray(motion.path(node), frame * 3).setY(0);
  const travels = travelOf(loop).value === 'travelling';
  const ahead = travels ? place(hips, frames - 1).sub(place(hips, 0)) : new Vector3(0, 0, 1);
  return highest(Array(frames - 1).keys(), (frame) => place(foot, frame).sub(place(hips, frame)).dot(ahead));
}

/** The frame of a loop on which the left foot strikes; of several left feet, the hindmost. A gait has one with no floor too. */
export function leftStrike(loop: SampledClip, isGait: boolean): number | undefined {
  return landing(loop) ?? (isGait ? furthestAhead(loop) : undefined);
}
