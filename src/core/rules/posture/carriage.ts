import { quantile } from '../../base/series.js';
import { type JointAngles, jointAnglesOf } from '../../measure/joint-angles.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { swing } from '../../measure/swing-twist.js';
import type { Joint, JointKind } from '../../rig/joint.js';
import { hasKnownFront } from '../../rig/sides.js';

// A joint can be within its range and still be where no plain walk, run or idle keeps it. That is what a quarter turn
// between two rest poses leaves, or between two rigs' axes.

/** An angle is kept if all but this share of the clip reaches it. */
const LAPSES = 0.25;

interface Habit {
  kind: JointKind;
  read: (flexion: number, side: number, twist: number) => number;
  /** With the angle in place of `#`. */
  says: string;
  /** One arm may carry a torch. Both do not. */
  isOfBoth?: boolean;
  needsFront?: boolean;
}

/** Each name is an option of `posture`. */
const HABITS = {
  maxStoop: { kind: 'spine', read: swing, says: 'the chest stays bent # from the pelvis' },
  maxHeadTilt: { kind: 'neck', read: swing, says: 'the head stays tilted # from the chest' },
  maxHeadTurn: {
    kind: 'neck',
    read: (_, __, twist) => Math.abs(twist),
    says: 'the head stays turned # from the chest',
  },
  maxChestTurn: {
    kind: 'spine',
    read: (_, __, twist) => Math.abs(twist),
    says: 'the chest stays turned # from the pelvis',
  },
  maxArmRise: {
    kind: 'shoulder',
    read: (_, side) => side,
    says: 'both arms stay # above the shoulders',
    isOfBoth: true,
  },
  maxArmsBack: {
    kind: 'shoulder',
    read: (flexion) => -flexion,
    says: 'both arms stay # behind the back',
    isOfBoth: true,
    needsFront: true,
  },
  maxSplay: { kind: 'hip', read: (_, side) => Math.abs(side), says: 'a thigh stays swung # sideways' },
  maxCrossing: { kind: 'hip', read: (_, side) => -side, says: 'the legs stay crossed, each by #', isOfBoth: true },
  maxFootTilt: { kind: 'ankle', read: swing, says: 'a foot stays tilted # from its shin' },
} satisfies Record<string, Habit>;

export type HabitName = keyof typeof HABITS;

export interface OddCarriage {
  name: HabitName;
  says: string;
  joint: Joint;
  degrees: number;
}

/** What a humanoid keeps up beyond these limits. */
export function oddCarriagesOf(clip: SampledClip, limits: Record<HabitName, number>): OddCarriage[] {
  const angles = jointAnglesOf(clip);
  return (Object.entries(HABITS) as [HabitName, Habit][]).flatMap(
    ([name, { kind, read, says, isOfBoth, needsFront }]) => {
      const kept = ({ joint, flexion, side, twist }: JointAngles): OddCarriage => {
        const degrees = quantile(
          flexion.map((_, at) => read(flexion[at], side[at], twist[at]) || 0),
          LAPSES,
        );
        return { name, says, joint, degrees };
      };
      const own = angles
        .filter(({ joint }) => joint.kind === kind)
        .map(kept)
        .sort((a, b) => a.degrees - b.degrees);
      const telling = own.at(isOfBoth ? 0 : -1);
      return telling && telling.degrees > limits[name] && (!needsFront || hasKnownFront(clip.character)) ? telling : [];
    },
  );
}
