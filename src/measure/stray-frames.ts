import { DEGREES, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { quaternionAngle } from '../motion/interpolate.js';
import { parentScale } from '../motion/kinematics.js';
import { POSE } from '../motion/model.js';
import { isHumanoid, type Role, SIDES } from '../rig/roles.js';
import { scaleOf } from './body.js';
import { type FrameRange, highest, mean } from './series.js';
import { isMajor, type Signal, signalsOf } from './signals.js';
import type { Performance } from './subject.js';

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
export const strayFramesOf = lazy((clip: Performance): StrayFrames[] => {
  const signals = signalsOf(clip).filter(isMajor);
  const { frames, stride } = clip;
  if (signals.length === 0 || frames < 2 * stride + 2) return [];
  const total = (a: number, b: number): number => mean(signals.map((signal) => signal.distance(a, b)));

  return [
    [0, 1],
    [frames - 1, -1],
  ].flatMap(([frame, inward]): StrayFrames[] => {
    let held = frame;
    while (Math.abs(held - frame) < Math.min(frames / 4, clip.fps) && total(frame, held + inward) < 0.01)
      held += inward;
    // Resampling from a slower rate spreads the jump over a few frames, all on the way out of the pose.
    let inner = held + inward;
    const speed = total(held, inner);
    while (Math.abs(inner - held) < stride && total(inner, inner + inward) > 0.35 * speed) inner += inward;
    const next = inner + inward * stride;
    if (next < 0 || next >= frames) return [];

    const atRest = distanceFromRest(clip, signals, frame) < 0.15 * distanceFromRest(clip, signals, inner);
    const drawn = referencePoseAt(clip, frame);
    const pose = atRest ? 'rest pose' : drawn !== referencePoseAt(clip, inner) ? drawn : undefined;
    const leap = total(held, inner);
    // No acting starts from a T-pose, but some rigs rest in their idle stance and start from that.
    const contrast = drawn && drawn !== referencePoseAt(clip, inner) ? 1 : 2;
    if (!pose || leap < contrast * total(inner, next)) return [];
    // A clip animated in steps leaps like this again and again.
    const [from, to] = inward > 0 ? [inner, frames - 1 - frames / 4] : [frames / 4, inner];
    for (let at = Math.ceil(from); at + 1 <= to; at++)
      if (total(at, at + 1) > 0.9 * leap && total(at + 1, Math.min(at + 2, frames - 1)) < 0.01 * leap) return [];
    const signal = highest(signals, (candidate) => candidate.distance(held, inner)) as Signal;
    return [{ frame, inner, pose, signal, jump: signal.distance(held, inner) }];
  });
});

/** A smaller jump out of a reference pose is no fault, in signal units. */
export const STRAY_JUMP = 15;

/** The frames between any stray ones. Measures of sudden change keep within them, so that one fault is reported once. */
export const soundRangeOf = lazy((clip: Performance): FrameRange => {
  const strays = strayFramesOf(clip).filter(({ jump }) => jump > STRAY_JUMP);
  return [
    strays.find(({ frame }) => frame === 0)?.inner ?? clip.motion.timeline.firstKeyed,
    strays.find(({ frame }) => frame > 0)?.inner ?? clip.frames - 1,
  ];
});

/** Root channels are left out where there are others: a rest pose is one wherever it stands. */
function distanceFromRest({ character, motion }: Performance, signals: Signal[], frame: number): number {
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
      upper.dot(lower) > 0.75 &&
      thigh.dot(shin) > 0.94 &&
      thigh.dot(down) > 0.88 &&
      Math.hypot(out, upper.dot(down)) > 0.93;
    return straight ? Math.atan2(upper.dot(down), out) * DEGREES : Number.NaN;
  });
  if (!(Math.abs(drops[0] - drops[1]) < 5) || drops[0] < -20 || drops[0] > 62) return undefined;
  return drops[0] < 22 ? 'T-pose' : 'A-pose';
}

function referencePoseAt(
  { character: { roles }, motion }: Performance,
  frame: number,
): 'T-pose' | 'A-pose' | undefined {
  return isHumanoid(roles)
    ? referencePose((role) => new Vector3().fromArray(motion.path(roles.joints.get(role) as number), frame * 3))
    : undefined;
}
