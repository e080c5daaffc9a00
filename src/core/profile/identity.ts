import { Vector3 } from '../base/algebra.js';
import { sha256 } from '../base/hash.js';
import type { Clip } from '../formats/clip.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { positionAt, rotationAt } from '../motion/kinematics.js';
import type { Model } from '../motion/model.js';
import { Motion } from '../motion/motion.js';
import { bodyOf } from '../rig/body.js';
import { plainName } from '../rig/names.js';
import { reachOf, scaleOf } from '../rig/size.js';
import { isGenericName } from './clip-name.js';

/** A joint that moves this share of the character’s size is always in the print. */
const LIMB_REACH = 0.15;
/** Metres from a joint at which its rotation is read. */
const LEVER = 0.1;
/** Metres by which two exports of one clip may differ after key reduction. */
const SAME_PLACE = 0.002;

/**
 * An id from a clip's own name and keys, so that it holds when the file is moved or renamed or its clips reordered.
 * A name that an exporter or the file's name supplied is left out. The prefix is the format's version.
 */
export function clipId(model: Model, clip: Clip, namedAfterFile: boolean): string {
  const tracks = clip.tracks.map(({ node, path, interpolation, times, values }) => {
    // Rounded, so that the last bit of a converter's arithmetic does not count.
    const rounded = (numbers: Float32Array): Uint8Array =>
      new Uint8Array(Int32Array.from(numbers, (value) => Math.round(value * 1e4)).buffer);
    return sha256(JSON.stringify([model.rig.names[node], path, interpolation]), rounded(times), rounded(values));
  });
  const name = namedAfterFile || isGenericName(clip.name) ? '' : clip.name;
  return `c1-${sha256(JSON.stringify([name, tracks.sort()])).slice(0, 16)}`;
}

/** A coarse picture of a clip's motion, which two exports of it share whatever their names, rates and formats. */
export interface MotionPrint {
  /** Seconds from the first key to the last. */
  length: number;
  /** Metres that count as the same place. */
  tolerance: number;
  /** By plain joint name: its world position, and a point beside it that shows its rotation, at evenly spaced times. */
  joints: Map<string, Float32Array>;
}

const MOMENTS = 13;
const MOST_JOINTS = 24;

export function motionPrint({ character, motion }: SampledClip): MotionPrint | undefined {
  const { rig } = character.model;
  const start = motion.timeline.times[motion.timeline.firstKeyed];
  const length = motion.clip.duration - start;
  // A still pose is no motion, and morphs are not in the print.
  if (
    !motion.channels.some(({ moves }) => moves) ||
    motion.channels.some(({ path, moves }) => moves && path === 'weights')
  )
    return undefined;
  const times = Float32Array.from({ length: MOMENTS }, (_, at) => start + (length * at) / (MOMENTS - 1));
  const coarse = new Motion(character.model, motion.clip, { ...motion.timeline, times });
  const named = new Set(character.roles.joints.values());
  const all = bodyOf(character).joints.filter((joint) => named.size === 0 || named.has(joint));
  const chosen = all
    .filter((_, at) => at % Math.ceil(all.length / MOST_JOINTS) === 0 || reachOf(character)[all[at]] > LIMB_REACH)
    .slice(0, 2 * MOST_JOINTS);
  const joints = new Map(chosen.map((joint) => [plainName(rig.names[joint]), new Float32Array(MOMENTS * 6)]));
  const beside = new Vector3(1, 2, 3).setLength(LEVER * scaleOf(character));
  for (let at = 0; at < MOMENTS; at++) {
    const world = coarse.worldAt(at);
    for (const joint of chosen) {
      const position = positionAt(world, joint);
      joints
        .get(plainName(rig.names[joint]))
        ?.set([...position, ...beside.clone().applyQuaternion(rotationAt(world, joint)).add(position)], at * 6);
    }
  }
  return { length, tolerance: SAME_PLACE * scaleOf(character), joints };
}
