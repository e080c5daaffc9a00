import { DEGREES } from '../../base/algebra.js';
import { SURE } from '../../base/inference.js';
import { lazy } from '../../base/lazy.js';
import { quantile } from '../../base/series.js';
import { anglesAsMade, type JointAngles, jointAnglesOf } from '../../measure/joint-angles.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { writeRotation } from '../../measure/swing-twist.js';
import { activityOf } from '../../profile/activity.js';
import { type Assumption, meantForFeet, strides, stridesOrIdles } from '../../profile/assumptions.js';
import { kindOf } from '../../profile/kind.js';
import { perFile } from '../../profile/per-file.js';
import { hasFloor } from '../../profile/subject.js';
import { jointsOf } from '../../rig/anatomy.js';
import type { Joint, JointKind } from '../../rig/joint.js';
import { STRAYS, type Stray } from './limits.js';
import { judgedKindsOf } from './range.js';

// A joint's range is what its file shows: the poses that it and its twin take elsewhere, and the one that it was made in.
// A clip that keeps it far from all of them has an offset, or keys for other axes.

/** Poses of a clip that stand for it. */
const MOST_POSES = 24;
/** A joint stays away if it is for all but this share of the clip, and goes there briefly if for all but this. */
const [LAPSES, BRIEF_LAPSES] = [0.25, 0.87];
/** Under this chance of the clip being what a limit is for, the finding would be info. */
const LIKELY = 0.5;

/** `count` of a joint's samples, spread evenly, as quaternions. */
function rotationsOf({ flexion, side, twist }: JointAngles, count: number): Float32Array {
  const rotations = new Float32Array(4 * count);
  for (let pose = 0; pose < count; pose++) {
    const at = Math.floor((pose * twist.length) / count);
    writeRotation(flexion[at], side[at], twist[at], rotations, 4 * pose);
  }
  return rotations;
}

const posesOf = lazy((angles: JointAngles) => rotationsOf(angles, Math.min(angles.twist.length, MOST_POSES)));

/** The cosine of half the angle from one pose to the nearest of the references. It stops at one that is within `enough`. */
function nearness(poses: Float32Array, at: number, references: JointAngles[], enough: number): number {
  const [x, y, z, w] = [poses[at], poses[at + 1], poses[at + 2], poses[at + 3]];
  // A joint that is scaled to nothing has no pose.
  let nearest = Number.isNaN(w) ? 1 : 0;
  for (let reference = 0; reference < references.length && nearest < enough; reference++) {
    const others = posesOf(references[reference]);
    for (let k = 0; k < others.length; k += 4) {
      const cosine = Math.abs(x * others[k] + y * others[k + 1] + z * others[k + 2] + w * others[k + 3]);
      if (cosine > nearest) nearest = cosine;
    }
  }
  return nearest;
}

/** Whether all but a `share` of a joint's poses are further than `limit` from the references. */
function staysAway(angles: JointAngles, references: JointAngles[], limit: number, share: number): boolean {
  const poses = posesOf(angles);
  const enough = Math.cos(limit / DEGREES / 2);
  let lapses = 0;
  for (let at = 0; at < poses.length; at += 4)
    if (nearness(poses, at, references, enough) >= enough && ++lapses > (share * poses.length) / 4) return false;
  return true;
}

const playedInFile = perFile((clips) =>
  clips.filter((clip) => kindOf(clip).value !== 'additive' && activityOf(clip).value !== 'leftover'),
);

export interface Straying {
  joint: Joint;
  kind: JointKind;
  from: keyof Stray;
  /** Degrees from the nearest reference: on every `angleStep` frames, for long enough to count, and allowed. */
  series: Float32Array;
  kept: number;
  limit: number;
  assumes: Assumption[];
}

/** The joints that stay outside their own range by more than `tolerance` times their kind's limit. */
export function strayingsOf(clip: SampledClip, tolerance: number): Straying[] {
  const { character } = clip;
  const joints = jointsOf(character);
  const [own, made] = [jointAnglesOf(clip), anglesAsMade(character)];
  const others = playedInFile(clip).filter((other) => other !== clip);
  const feet = hasFloor(character) ? [meantForFeet(clip)] : [];
  const cases: [from: keyof Stray, applies: boolean, assumes: Assumption[]][] = [
    ['everyday', others.length > 0, [...feet, stridesOrIdles(clip)]],
    ['briefly', others.length > 0, [...feet, stridesOrIdles(clip)]],
    ['both', others.length > 1, [...feet, stridesOrIdles(clip)]],
    ['action', others.length > 1 && stridesOrIdles(clip).chance < SURE, feet],
    ['twin', hasFloor(character), [strides(clip)]],
  ];
  const likely = cases.filter(([, applies, assumes]) => applies && assumes.every(({ chance }) => chance > LIKELY));
  return judgedKindsOf(character).flatMap((kind, at) => {
    const twin = joints.indexOf(joints[at].twin as Joint);
    return likely.flatMap(([from, , assumes]): Straying[] => {
      const limit = tolerance * ((kind && STRAYS[kind]?.[from]) ?? Infinity);
      if (!kind || !(limit < 180) || (from === 'twin' && twin < 0)) return [];
      const lapses = from === 'briefly' ? BRIEF_LAPSES : LAPSES;
      // Most joints are near how they were made, and need no search.
      if (!staysAway(own[at], [made[at]], limit, lapses)) return [];
      const references = [made[at]];
      if (twin >= 0 && from !== 'both') references.push(own[twin]);
      for (const other of others.map(jointAnglesOf)) {
        if (from !== 'twin') references.push(other[at]);
        if (twin >= 0) references.push(other[twin]);
      }
      if (!staysAway(own[at], references, limit, lapses)) return [];
      const poses = rotationsOf(own[at], own[at].twist.length);
      const series = own[at].twist.map(
        (_, sample) => 2 * Math.acos(Math.min(nearness(poses, 4 * sample, references, 1), 1)) * DEGREES,
      );
      return [{ joint: joints[at], kind, from, series, kept: quantile(series, lapses), limit, assumes }];
    });
  });
}
