import { Quaternion } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { jointsOf } from '../rig/anatomy.js';
import type { Character } from '../rig/character.js';
import type { Joint } from '../rig/joint.js';
import { referenceOf } from '../rig/reference-pose.js';
import type { SampledClip } from './sampled-clip.js';
import { attitudeOf, type SwingTwist, swingTwist } from './swing-twist.js';

/** A longer take is read on every few frames: a pose that lasts less than that is a pop, and not a posture. */
const MOST_SAMPLES = 240;
/** Samples a second that even the longest take gets. */
const LEAST_RATE = 8;

/** Degrees on each sample, in the joint's anatomical axes. NaN where a segment is scaled to nothing. */
export interface JointAngles {
  joint: Joint;
  flexion: Float32Array;
  side: Float32Array;
  twist: Float32Array;
}

/** Frames from one sample of the joint angles to the next. */
export function angleStep({ frames, fps, stride }: SampledClip): number {
  return Math.max(stride, Math.min(Math.floor(frames / MOST_SAMPLES), Math.floor(fps / LEAST_RATE)));
}

/** The segments that the joints join, and which two each does. */
const segmentsIn = lazy((joints: Joint[]) => {
  const segments = [...new Set(joints.flatMap(({ above, below }) => [above, below]))];
  const attitudes = segments.map(() => new Quaternion());
  const pairs = joints.map(({ above, below }) => ({
    above: attitudes[segments.indexOf(above)],
    below: attitudes[segments.indexOf(below)],
  }));
  return { segments, attitudes, pairs };
});

/** Each joint's rotation between the two segments that it joins, whatever other nodes lie between them. */
function readAngles(joints: Joint[], samples: number, worldAt: (sample: number) => Float64Array): JointAngles[] {
  const { segments, attitudes, pairs } = segmentsIn(joints);
  const values = new Float32Array(joints.length * 3 * samples);
  const relative = new Quaternion();
  const angles: SwingTwist = { flexion: 0, side: 0, twist: 0 };
  for (let sample = 0; sample < samples && joints.length > 0; sample++) {
    const world = worldAt(sample);
    for (let at = 0; at < segments.length; at++) attitudeOf(world, segments[at], attitudes[at]);
    for (let at = 0; at < joints.length; at++) {
      swingTwist(relative.copy(pairs[at].above).invert().multiply(pairs[at].below), joints[at], angles);
      values[at * 3 * samples + sample] = angles.flexion;
      values[(at * 3 + 1) * samples + sample] = angles.side;
      values[(at * 3 + 2) * samples + sample] = angles.twist * joints[at].handedness;
    }
  }
  const series = (at: number): Float32Array => values.subarray(at * samples, (at + 1) * samples);
  return joints.map((joint, at) => ({
    joint,
    flexion: series(at * 3),
    side: series(at * 3 + 1),
    twist: series(at * 3 + 2),
  }));
}

export const jointAnglesOf = lazy((clip: SampledClip): JointAngles[] => {
  const step = angleStep(clip);
  return readAngles(jointsOf(clip.character), Math.ceil(clip.frames / step), (at) => clip.motion.worldAt(at * step));
});

/** The same in the pose that the character was made in, as one sample. */
export const anglesAsMade = lazy((character: Character): JointAngles[] =>
  readAngles(jointsOf(character), 1, () => referenceOf(character).world),
);
