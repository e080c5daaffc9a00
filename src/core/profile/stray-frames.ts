import { DEGREES, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { type FrameRange, highest, mean } from '../base/series.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { type Signal, signalsOf } from '../measure/signals.js';
import { quaternionAngle } from '../motion/interpolate.js';
import { parentScale } from '../motion/kinematics.js';
import { POSE } from '../motion/model.js';
import { isHumanoid, type Role, SIDES } from '../rig/roles.js';
import { scaleOf } from '../rig/size.js';
import { bleedsOf } from './cuts.js';
import { isMajor } from './significance.js';

/** Mean signal units within which two frames are one pose. */
const HELD = 0.01;
/** A next step this large against the first is part of the same jump. */
const SPILL_SHARE = 0.35;
/** A frame is the rest pose if it is this much nearer to it than the motion is. */
const AT_REST = 0.15;
/** A later step this large against the leap is another like it. */
const LIKE_LEAP = 0.9;
/** And is stepped if the next is under this share. */
const THEN_HELD = 0.01;
/** Cosines for a reference pose: elbows within 41 degrees of straight. */
const STRAIGHT_ELBOW = 0.75;
/** Knees within 20. */
const STRAIGHT_KNEE = 0.94;
/** Thighs within 28 of the trunk’s line. */
const HANGING_THIGH = 0.88;
/** Arms within 22 of the body’s plane. */
const ARM_IN_PLANE = 0.93;
/** Degrees by which the two arms may differ. */
const ARMS_ALIKE = 5;
/** Degrees above level, in a T-pose. */
const HIGHEST_ARM = 20;
/** Degrees below level, in a T-pose. */
const LOWEST_T_ARM = 22;
/** And in an A-pose; lower arms simply hang. */
const LOWEST_A_ARM = 62;

/** A reference pose at one end of a clip, and the jump between it and the motion. Amounts are in signal units. */
export interface StrayFrames {
  /** The end that it is on: frame 0 or the last. */
  frame: number;
  /** The nearest frame that belongs to the motion. */
  inner: number;
  pose: 'rest pose' | 'T-pose' | 'A-pose';
  /** The signal that jumps furthest, and how far. */
  signal: Signal;
  jump: number;
}

/** A clip may start from rest; a stray frame is one that the motion does not grow out of. */
export const strayFramesOf = lazy((clip: SampledClip): StrayFrames[] => {
  const signals = signalsOf(clip).filter(isMajor);
  const { frames, stride } = clip;
  if (signals.length === 0 || frames < 2 * stride + 2) return [];
  const total = (a: number, b: number): number => mean(signals.map((signal) => signal.distance(a, b)));

  return [
    [0, 1],
    [frames - 1, -1],
  ].flatMap(([frame, inward]): StrayFrames[] => {
    let held = frame;
    while (Math.abs(held - frame) < Math.min(frames / 4, clip.fps) && total(frame, held + inward) < HELD)
      held += inward;
    // Resampling from a slower rate spreads the jump over a few frames, all on the way out of the pose.
    let inner = held + inward;
    const speed = total(held, inner);
    while (Math.abs(inner - held) < stride && total(inner, inner + inward) > SPILL_SHARE * speed) inner += inward;
    const next = inner + inward * stride;
    if (next < 0 || next >= frames) return [];

    const atRest = distanceFromRest(clip, signals, frame) < AT_REST * distanceFromRest(clip, signals, inner);
    const drawn = referencePoseAt(clip, frame);
    const pose = atRest ? 'rest pose' : drawn !== referencePoseAt(clip, inner) ? drawn : undefined;
    const leap = total(held, inner);
    // No acting starts from a T-pose, but some rigs rest in their idle stance and start from that.
    const contrast = drawn && drawn !== referencePoseAt(clip, inner) ? 1 : 2;
    if (!pose || leap < contrast * total(inner, next)) return [];
    // A file is often saved on its first frame. A pose that the clip also ends in is then its stance.
    if (!drawn && total(0, frames - 1) < AT_REST * leap) return [];
    // Many characters stand at ease in an A-pose, and spring from it no faster than they go on.
    const others = inward > 0 ? [inner, frames - 1 - stride] : [stride, inner];
    for (let at = others[0]; pose === 'A-pose' && at + stride <= others[1]; at++)
      if (total(at, at + stride) > LIKE_LEAP * leap) return [];
    // A clip animated in steps leaps like this again and again.
    const [from, to] = inward > 0 ? [inner, frames - 1 - frames / 4] : [frames / 4, inner];
    for (let at = Math.ceil(from); at + 1 <= to; at++)
      if (total(at, at + 1) > LIKE_LEAP * leap && total(at + 1, Math.min(at + 2, frames - 1)) < THEN_HELD * leap)
        return [];
    // One part that flicks as the clip comes to rest is not the body changing pose.
    const jumping = new Set(
      signals.filter((own) => own.distance(held, inner) > STRAY_JUMP / 2).map(({ node }) => node),
    );
    if (!drawn && jumping.size < Math.min(2, new Set(signals.map(({ node }) => node)).size)) return [];
    const signal = highest(signals, (candidate) => candidate.distance(held, inner)) as Signal;
    return [{ frame, inner, pose, signal, jump: signal.distance(held, inner) }];
  });
});

/** A smaller jump out of a reference pose is no fault, in signal units. */
export const STRAY_JUMP = 15;

/** The frames between any stray or bled ones. Measures of sudden change keep within them, so that one fault is reported once. */
export const soundRangeOf = lazy((clip: SampledClip): FrameRange => {
  const strays = strayFramesOf(clip).filter(({ jump }) => jump > STRAY_JUMP);
  const bleeds = bleedsOf(clip).map(({ between }) => between);
  return [
    strays.find(({ frame }) => frame === 0)?.inner ??
      bleeds.findLast(([from]) => from < clip.frames / 2)?.[1] ??
      clip.motion.timeline.firstKeyed,
    strays.find(({ frame }) => frame > 0)?.inner ??
      bleeds.find(([from]) => from >= clip.frames / 2)?.[0] ??
      clip.frames - 1,
  ];
});

/** Root channels are left out where there are others: a rest pose is one wherever it stands. */
function distanceFromRest({ character, motion }: SampledClip, signals: Signal[], frame: number): number {
  const { rig } = character.model;
  const pose = motion.poseAt(frame);
  const limbs = signals.filter(({ isRoot }) => !isRoot);
  return mean(
    (limbs.length > 0 ? limbs : signals).map(({ node, isRotation }) => {
      const at = node * POSE;
      if (isRotation) return quaternionAngle(pose, at + 3, rig.rest, at + 3) * DEGREES;
      return (
        (100 * Math.hypot(...[0, 1, 2].map((k) => pose[at + k] - rig.rest[at + k])) * parentScale(rig, node)) /
        scaleOf(character)
      );
    }),
  );
}

/** Straight limbs, legs down, and both arms out to the sides alike. */
export function referencePose(at: (role: Role) => Vector3): 'T-pose' | 'A-pose' | undefined {
  const bone = (from: Role, to: Role): Vector3 => at(to).sub(at(from)).normalize();
  const left = bone('rightUpperArm', 'leftUpperArm');
  const down = at('leftUpperLeg').add(at('rightUpperLeg')).sub(at('leftUpperArm')).sub(at('rightUpperArm')).normalize();
  const drops = SIDES.map((side, index) => {
    const [upper, lower] = [bone(`${side}UpperArm`, `${side}LowerArm`), bone(`${side}LowerArm`, `${side}Hand`)];
    const [thigh, shin] = [bone(`${side}UpperLeg`, `${side}LowerLeg`), bone(`${side}LowerLeg`, `${side}Foot`)];
    const out = upper.dot(left) * (index === 0 ? 1 : -1);
    const straight =
      upper.dot(lower) > STRAIGHT_ELBOW &&
      thigh.dot(shin) > STRAIGHT_KNEE &&
      thigh.dot(down) > HANGING_THIGH &&
      Math.hypot(out, upper.dot(down)) > ARM_IN_PLANE;
    return straight ? Math.atan2(upper.dot(down), out) * DEGREES : Number.NaN;
  });
  if (!(Math.abs(drops[0] - drops[1]) < ARMS_ALIKE) || drops[0] < -HIGHEST_ARM || drops[0] > LOWEST_A_ARM)
    return undefined;
  return drops[0] < LOWEST_T_ARM ? 'T-pose' : 'A-pose';
}

export function referencePoseAt(
  { character: { roles }, motion }: SampledClip,
  frame: number,
): 'T-pose' | 'A-pose' | undefined {
  return isHumanoid(roles)
    ? referencePose((role) => new Vector3().fromArray(motion.path(roles.joints.get(role) as number), frame * 3))
    : undefined;
}
