import { DEGREES, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import type { FrameRange } from '../base/series.js';
import { matrixAt } from '../motion/kinematics.js';
import { bodyOf, restBoxes } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { feetOf } from '../rig/feet.js';
import type { Limb } from '../rig/limbs.js';
import { limbsOf } from '../rig/limbs.js';
import { referenceOf } from '../rig/reference-pose.js';
import { reachOf, sizeOf } from '../rig/size.js';
import { orientationOf } from './heading.js';
import type { SampledClip } from './sampled-clip.js';
import { carried } from './swing-twist.js';

/** Enough to follow a stride in a take of a minute. */
const MOST_SAMPLES = 600;
/** Of the joints that are no limb's end. */
const MOST_OTHERS = 12;
/** A joint that moves less of the body than this share of its size is a finger or the like. */
const LEAST_REACH = 0.1;

/** A point that a node carries, in that node's space. */
interface Marker {
  node: number;
  offset: Vector3;
}

const markersOf = lazy((character: Character): Record<'feet' | 'hands' | 'others', Marker[]> => {
  const { joints } = bodyOf(character);
  // A limb of one bone turns about its joint, so the marker is in the middle of the flesh.
  const markerOn = (node: number): Marker => {
    const box = character.roles.joints.has('head') ? undefined : restBoxes(character).get(node);
    const middle = box && new Vector3(...box.min).add(new Vector3(...box.max)).multiplyScalar(0.5);
    const offset = middle?.applyMatrix4(matrixAt(referenceOf(character).world, node).invert());
    return { node, offset: offset ?? new Vector3() };
  };
  const endsOf = (kind: Limb['kind']): number[] =>
    limbsOf(character).flatMap((limb) => (limb.kind === kind ? limb.chain.slice(-1) : []));
  const feet = endsOf('leg').length > 0 ? endsOf('leg') : feetOf(character).map(({ joint }) => joint);
  const large = joints.filter((joint) => reachOf(character)[joint] > LEAST_REACH);
  const others = large.filter((_, at) => at % Math.ceil(large.length / MOST_OTHERS) === 0);
  return { feet: feet.map(markerOn), hands: endsOf('arm').map(markerOn), others: others.map(markerOn) };
});

/** Paths of points on the body, xyz for each sample: from the hips, with the heading taken out, in character sizes. */
export interface MarkerPaths {
  /** The frame of each sample. They are evenly spaced, and about a thirtieth of a second apart unless the clip is long. */
  frames: number[];
  feet: Float32Array[];
  hands: Float32Array[];
  others: Float32Array[];
  /** The node of each path, in that order. */
  nodes: number[];
}

export function markerPathsOf(clip: SampledClip, [first, last]: FrameRange): MarkerPaths {
  const { character, motion } = clip;
  const step = Math.max(clip.stride, Math.ceil((last - first) / MOST_SAMPLES));
  const frames = Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, at) => first + at * step);
  const { feet, hands, others } = markersOf(character);
  const markers = [...feet, ...hands, ...others];
  const paths = markers.map(() => new Float32Array(frames.length * 3));
  const hips = motion.path(Math.max(bodyOf(character).hips, 0));
  const { heading } = orientationOf(clip);
  const size = sizeOf(character).value;
  const point = new Vector3();
  const origins = markers.map(({ node }) => motion.path(node));
  for (let sample = 0; sample < frames.length; sample++) {
    const world = motion.worldAt(frames[sample]);
    const sine = Math.sin(heading[frames[sample]] / DEGREES);
    const cosine = Math.cos(heading[frames[sample]] / DEGREES);
    const from = frames[sample] * 3;
    for (let at = 0; at < markers.length; at++) {
      carried(world, markers[at].node, markers[at].offset, point);
      const x = point.x + origins[at][from] - hips[from];
      const z = point.z + origins[at][from + 2] - hips[from + 2];
      paths[at][sample * 3] = (x * cosine - z * sine) / size;
      paths[at][sample * 3 + 1] = (point.y + origins[at][from + 1] - hips[from + 1]) / size;
      paths[at][sample * 3 + 2] = (x * sine + z * cosine) / size;
    }
  }
  return {
    frames,
    feet: paths.splice(0, feet.length),
    hands: paths.splice(0, hands.length),
    others: paths,
    nodes: markers.map(({ node }) => node),
  };
}
