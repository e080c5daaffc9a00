import { DEGREES, Vector3 } from '../../base/algebra.js';
import { lazy } from '../../base/lazy.js';
import { median } from '../../base/series.js';
import { angleStep } from '../../measure/joint-angles.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { carried } from '../../measure/swing-twist.js';
import { activityOf } from '../../profile/activity.js';
import { kindOf } from '../../profile/kind.js';
import { perFile } from '../../profile/per-file.js';
import { travelOf } from '../../profile/travel.js';
import { bodyOf } from '../../rig/body.js';
import { feetOf } from '../../rig/feet.js';
import { referencePosition } from '../../rig/reference-pose.js';
import { referenceSegment } from '../../rig/segments.js';

// Where a file's clips start and which way they face, and the clip that does otherwise.

interface Start {
  /** Of the hips, on the floor. */
  place: Vector3;
  /** Degrees from the reference pose's heading. */
  turn: number;
}

/** Degrees about the vertical between the hips on a frame and in the reference pose, from 0 to 180. */
function turnAt({ character, motion }: SampledClip, frame: number): number {
  const { node, left } = referenceSegment(character, bodyOf(character).hips);
  const { x, z } = carried(motion.worldAt(frame), node, left, new Vector3());
  return Math.abs(Math.atan2(z, x)) * DEGREES;
}

const startOf = lazy(
  (clip: SampledClip): Start => ({
    place: new Vector3().fromArray(clip.motion.path(bodyOf(clip.character).hips)).setY(0),
    turn: turnAt(clip, 0),
  }),
);

/** Of the file's clips that are played. Asked for only in a file in which some clip is not where the character rests. */
const startsOf = perFile((clips): Start[] =>
  clips.filter((clip) => activityOf(clip).value !== 'leftover').map(startOf),
);

export interface Approach {
  frame: number;
  distance: number;
}

/** The frame on which a node comes nearest to a place on the floor, and how near. */
function nearestApproach(clip: SampledClip, node: number, place: Vector3): Approach {
  const path = clip.motion.path(node);
  let [nearest, least] = [0, Infinity];
  for (let frame = 0; frame < clip.frames; frame++) {
    const squared = (path[frame * 3] - place.x) ** 2 + (path[frame * 3 + 2] - place.z) ** 2;
    if (squared >= least) continue;
    least = squared;
    nearest = frame;
  }
  return { frame: nearest, distance: Math.sqrt(least) };
}

/**
 * How near a clip comes to where `others` clips start, if that is further than `limit`. Recorded takes start anywhere,
 * so it takes half of a file to make a home. A file's only clip is held to the rest pose, if it is an in-place loop.
 */
export function offsetOf(clip: SampledClip, limit: number): (Approach & { others: number }) | undefined {
  const { character } = clip;
  const { hips } = bodyOf(character);
  const fromRest = (node: number): Approach => nearestApproach(clip, node, referencePosition(character, node));
  if (fromRest(hips).distance <= limit) return undefined;
  // Hips may lean far out over feet that stay at home.
  const feet = feetOf(character);
  if (feet.filter(({ joint }) => fromRest(joint).distance < limit / 4).length > feet.length / 2) return undefined;

  const places = startsOf(clip).map(({ place }) => place);
  if (places.length === 1) {
    const isGameLoop = kindOf(clip).value === 'loop' && travelOf(clip).value === 'in-place';
    return isGameLoop && startOf(clip).place.length() > limit ? { ...fromRest(hips), others: 0 } : undefined;
  }
  const near = (home: Vector3): number => places.filter((place) => place.distanceTo(home) < limit / 2).length;
  const rest = referencePosition(character, hips).setY(0);
  const usual = new Vector3(median(places.map(({ x }) => x)), 0, median(places.map(({ z }) => z)));
  const home = near(rest) >= near(usual) ? rest : usual;
  const approach = nearestApproach(clip, hips, home);
  return approach.distance > limit && near(home) >= places.length / 2 ? { ...approach, others: near(home) } : undefined;
}

/** The least by which a clip faces away from the reference pose, if that is over `limit` and most clips do not. */
export function turnAwayOf(clip: SampledClip, limit: number): { degrees: number; others: number } | undefined {
  let degrees = 180;
  for (let frame = 0; frame < clip.frames && degrees > limit; frame += angleStep(clip))
    degrees = Math.min(degrees, turnAt(clip, frame));
  if (!(degrees > limit)) return undefined;
  const others = startsOf(clip).filter(({ turn }) => turn < limit / 2).length;
  return others >= startsOf(clip).length / 2 ? { degrees, others } : undefined;
}
