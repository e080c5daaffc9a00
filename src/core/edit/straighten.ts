import { DEGREES, Vector3 } from '../base/algebra.js';
import type { Clip } from '../formats/clip.js';
import { orientationOf } from '../measure/heading.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { travelOf } from '../profile/travel.js';
import { bodyOf } from '../rig/body.js';
import { referencePosition } from '../rig/reference-pose.js';
import { scaleOf } from '../rig/size.js';
import { carry } from './carry.js';
import { progressOf, UP } from './course.js';
import { rigidMove } from './extractor.js';
import { bearingReader } from './loop-features.js';
import { moversOf } from './movers.js';
import { carrierOf, moveToHips, moveToRoot } from './root-motion.js';
import type { Sample } from './sample.js';

const EIGHTH = Math.PI / 4;
/** Radians. People walk a little crabwise, so travel this near to ahead, back or sideways is along it. */
const CRABWISE = 30 / DEGREES;
/** A body on the spot that is this near to where it rests was put there. Metres at the reference height. */
const AT_HOME = 0.25;

/** The turn, in radians, that sends a cycle ahead, back, sideways or diagonally, as the body faces in it. */
function aimOf(facing: number, travel: Vector3 | undefined): number {
  // A stance may be turned on purpose.
  if (!travel) return Math.abs(facing) < EIGHTH ? 0 : -facing;
  const bearing = Math.atan2(travel.x, travel.z);
  const nearest = (step: number): number => Math.round((bearing - facing) / step) * step;
  const isSquare = Math.abs(bearing - facing - nearest(2 * EIGHTH)) < CRABWISE;
  return nearest(isSquare ? 2 * EIGHTH : EIGHTH) - bearing;
}

/** Unbends the hips' path step by step, so that the feet still go with it, and lays it out from where the body rests. */
function unbend(clip: SampledClip, keepsPlace: boolean): Clip {
  const { character, motion, frames } = clip;
  const { hips } = bodyOf(character);
  const progress = progressOf(clip);
  const turn = orientationOf(clip).heading[frames - 1] / DEGREES;
  const places = Array.from(progress, (_, frame) => new Vector3().fromArray(motion.path(hips), frame * 3).setY(0));
  const path = [new Vector3()];
  for (let frame = 1; frame < frames; frame++) {
    const step = places[frame].clone().sub(places[frame - 1]);
    path.push(step.applyAxisAngle(UP, (-turn * (progress[frame - 1] + progress[frame])) / 2).add(path[frame - 1]));
  }
  const [facing, sway] = [new Vector3(), new Vector3()];
  const bearingIn = bearingReader(character);
  for (const [frame, share] of progress.entries()) {
    facing.add(new Vector3(0, 0, 1).applyAxisAngle(UP, bearingIn(motion.worldAt(frame)) - turn * share));
    sway.addScaledVector(path[frame].clone().addScaledVector(path[frames - 1], -share), 1 / frames);
  }
  const travels = travelOf(clip).value === 'travelling';
  const aim = keepsPlace ? 0 : aimOf(Math.atan2(facing.x, facing.z), travels ? path[frames - 1] : undefined);
  const [rest, middle] = [referencePosition(character, hips).setY(0), places[0].clone().add(sway)];
  const isHome = !travels && middle.distanceTo(rest) < AT_HOME * scaleOf(character);
  const home = keepsPlace || isHome ? middle : rest;
  return carry(clip, moversOf(clip, hips), (moment) => {
    const frame = Math.round(moment);
    const place = path[frame].clone().sub(sway).applyAxisAngle(UP, aim).add(home);
    return rigidMove(places[frame], place, aim - turn * progress[frame]);
  });
}

/**
 * A cycle that is keyed on every frame, made to go in a straight line. Unless it `keepsPlace`, it starts where the body
 * rests and faces ahead. A root that carried its travel still does, at an even pace.
 */
export function straighten(source: SampledClip, keepsPlace: boolean, sample: Sample): Clip {
  const straight = unbend(moveToHips(source, sample), keepsPlace);
  if (carrierOf(source) === undefined) return straight;
  return moveToRoot(sample(straight), carrierOf(source, ['y']) === undefined ? ['x', 'z'] : ['x', 'y', 'z']);
}
