import { DEGREES } from '../../base/algebra.js';
import { highest, mean, quantile } from '../../base/series.js';
import { degrees, length, rounded } from '../../base/text.js';
import { displacementOf, length2 } from '../../measure/displacement.js';
import { footPathsOf } from '../../measure/foot-paths.js';
import { orientationOf } from '../../measure/heading.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { likeness, type Swing, steppingOf } from '../../measure/stepping.js';
import { goesAhead, isPlain, strides } from '../../profile/assumptions.js';
import { type Claim, namedCourse } from '../../profile/claims.js';
import { isRun } from '../../profile/movement.js';
import { liftsFeetTowards } from '../../profile/root-path.js';
import { SLOWEST_GAIT, travelOf, treadmillOf } from '../../profile/travel.js';
import { bodyOf } from '../../rig/body.js';
import { hasHumanBuild, limbsOf } from '../../rig/limbs.js';
import { referencePosition } from '../../rig/reference-pose.js';
import { hasKnownFront } from '../../rig/sides.js';
import { scaleOf, sizeOf } from '../../rig/size.js';
import { BROKEN, type Fault, SEEN } from '../api/fault.js';
import { asNamed, fleshless } from '../common/waivers.js';

// Legs take steps, in turn and at one cadence, and arms swing against them. Lengths here are in character sizes.

/** The shortest swing of a foot or a hand that is a step, and the lowest lift that is a hop or a stamp. */
const [LEAST_STEP, LEAST_LIFT] = [0.04, 0.03];
/** Feet that pass each other by under this share of the hips' height only sway. */
const SHORT_STEP = 0.3;
/** A foot that goes to and fro and lifts by under this share of that way is dragged. */
const LEAST_CLEARANCE = 0.06;
/** Two limbs go together if their likeness is over this. */
const TOGETHER = 0.7;
/** Legs are at one cadence within this ratio. */
const SAME_CADENCE = 1.7;
/** Degrees from its named course beyond which a gait goes the other way. */
const ASTRAY = 120;

function stepless(clip: SampledClip, claim: Claim, feet: Swing[]): Fault | undefined {
  const size = sizeOf(clip.character).value;
  // Against each other, since a trunk that sways takes stiff legs along.
  const apart = feet.slice(1).map(({ places }) => places.map((place, sample) => place - feet[0].places[sample]));
  const stride = Math.max(...apart.map((gaps) => Math.max(...gaps) - Math.min(...gaps)));
  const lift = Math.max(...footPathsOf(clip).map(({ heights }) => quantile(heights, 1) - quantile(heights, 0)));
  const { hips, bounds } = bodyOf(clip.character);
  const limit = (SHORT_STEP * (referencePosition(clip.character, hips).y - bounds.min[1])) / size;
  if (
    stride > Math.max(limit, LEAST_STEP) ||
    lift > LEAST_LIFT * size ||
    feet.some(({ span }) => span > Math.max(limit, 2 * LEAST_STEP))
  )
    return undefined;
  return {
    size: stride < LEAST_STEP ? BROKEN : SEEN,
    assumes: [claim],
    waivers: () => [asNamed(clip, 'layer'), fleshless(clip, feet[0].node)],
    code: 'no-steps',
    joint: clip.jointName(feet[0].node),
    value: stride * size,
    limit: Math.max(limit, LEAST_STEP) * size,
    unit: 'm',
    message: `${claim.evidence}, but it takes no steps: the feet move ${length(stride * size)} against each other (limit ${length(Math.max(limit, LEAST_STEP) * size)})`,
    hint: 'Check that this is the right take, and that IK was baked onto the legs. If it plays over other legs, declare "activity": "action".',
  };
}

function outOfStep(clip: SampledClip, feet: Swing[], hands: Swing[]): Fault | undefined {
  const swinging = feet.filter(({ span }) => span > LEAST_STEP);
  const [slow, fast] = [-1, 1].map((sign) => highest(swinging, ({ cycles }) => sign * cycles));
  const hint = 'Check these limbs for swapped, mirrored, reversed or retimed keys.';
  const base = { size: SEEN, assumes: [strides(clip)], code: 'out-of-step', hint };
  if (!slow || !fast) return undefined;
  const ratio = fast.cycles / slow.cycles;
  if (ratio > SAME_CADENCE && slow.cycles > 0.9) {
    const message = `${clip.jointName(fast.node)} steps ${rounded(ratio)} times as often as ${clip.jointName(slow.node)} (limit ${SAME_CADENCE})`;
    return { ...base, joint: clip.jointName(fast.node), value: ratio, limit: SAME_CADENCE, unit: 'ratio', message };
  }
  if (!hasHumanBuild(clip.character) || swinging.length < 2) return undefined;
  if (likeness(feet[0], feet[1]) > TOGETHER)
    return {
      ...base,
      joint: clip.jointName(feet[0].node),
      assumes: [strides(clip), isPlain(clip)],
      message: 'both legs swing forwards together',
    };
  // People do swing so as they go backwards, and some runs are drawn so.
  const paces = hands.every((hand, side) => hand.span > 1.5 * LEAST_STEP && likeness(hand, feet[side]) > TOGETHER);
  return paces && !isRun(clip)
    ? {
        ...base,
        joint: clip.jointName(hands[0].node),
        assumes: [goesAhead(clip), isPlain(clip)],
        message: 'each arm swings with the leg of its own side',
      }
    : undefined;
}

function dragged(clip: SampledClip, feet: Swing[]): Fault | undefined {
  const { character, motion } = clip;
  const size = sizeOf(character).value;
  const liftOf = ({ node }: Swing): number => {
    const heights = motion.path(node).filter((_, at) => at % 3 === 1);
    return quantile(heights, 1) - quantile(heights, 0);
  };
  // A leg of one or two bones swings as a pendulum.
  const isJointed = limbsOf(character).every(({ kind, chain }) => kind !== 'leg' || chain.length > 2);
  const foot = feet.find(
    (own) => isJointed && own.span > 2 * LEAST_STEP && liftOf(own) < LEAST_CLEARANCE * own.span * size,
  );
  if (!foot) return undefined;
  const [joint, value, limit] = [clip.jointName(foot.node), liftOf(foot), LEAST_CLEARANCE * foot.span * size];
  return {
    size: SEEN,
    assumes: [strides(clip), isPlain(clip)],
    code: 'dragged',
    joint,
    value,
    limit,
    unit: 'm',
    message: `${joint} slides ${length(foot.span * size)} to and fro, and lifts by only ${length(value)} (limit ${length(limit)})`,
    hint: 'Check whether the foot’s height was keyed, or clamped to the floor. If it is meant to shuffle, say so in its name.',
  };
}

/** A gait that is named for a side, or for going backwards, and goes the other way. `facing` has those that are meant to go ahead. */
function offCourse(clip: SampledClip): Fault | undefined {
  const named = hasHumanBuild(clip.character) && hasKnownFront(clip.character) ? namedCourse(clip) : undefined;
  if (!named?.degrees) return undefined;
  const travels = travelOf(clip).value === 'travelling';
  const [x, z] = travels ? displacementOf(clip) : treadmillOf(clip).map((part) => -part * clip.motion.clip.duration);
  if (length2([x, z]) < SLOWEST_GAIT * scaleOf(clip.character) * clip.motion.clip.duration) return undefined;
  const course = Math.atan2(x, z) * DEGREES - named.degrees;
  const astray = mean(
    [...orientationOf(clip).facing].map((facing) => Math.abs(((((course - facing) % 360) + 540) % 360) - 180)),
  );
  if (astray < ASTRAY || (!travels && !liftsFeetTowards(clip, [x, z]))) return undefined;
  return {
    size: SEEN,
    assumes: [strides(clip)],
    code: 'course',
    value: astray,
    limit: ASTRAY,
    unit: 'deg',
    message: `${named.evidence}, but it goes ${degrees(astray)} away from that (limit ${degrees(ASTRAY)})`,
    hint: 'Check whether the take was mirrored, reversed or exported under its twin’s name. Sides are the character’s own.',
  };
}

export function gaitFaults(clip: SampledClip, claim: Claim | undefined): (Fault | undefined)[] {
  if (claim?.movement !== 'stride' && strides(clip).chance < 0.5) return [];
  const { feet, hands } = steppingOf(clip);
  if (feet.length < 2) return [];
  return [
    claim?.movement === 'stride' ? stepless(clip, claim, feet) : undefined,
    outOfStep(clip, feet, hands),
    dragged(clip, feet),
    offCourse(clip),
  ];
}
