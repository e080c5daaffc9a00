import { DEGREES } from '../../base/algebra.js';
import { count, degrees, length, rounded } from '../../base/text.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { signalsOf } from '../../measure/signals.js';
import { skinScaleOf } from '../../measure/skin-shape.js';
import { isPerformance } from '../../profile/assumptions.js';
import { movesAs } from '../../profile/movement.js';
import { isFinger, MINOR_REACH } from '../../profile/significance.js';
import { jointNamesOf } from '../../rig/joint-name.js';
import { isHumanoid } from '../../rig/roles.js';
import { reachOf } from '../../rig/size.js';
import type { Waiver } from '../api/fault.js';
import { BROKEN, LARGE, sized } from '../api/fault.js';
import { mechanism, pushedPose } from '../common/waivers.js';
import type { Check } from './options.js';
import { hidden, TORN_AREA, tornArea } from './seen.js';
import { worstPinch, worstTear } from './tears.js';

// Skin that a pose stretches or wrings.

/** An edge that has grown by most of a body's height is torn, unless it was long to begin with. */
const HUGE = { growth: 2.5, stretch: 3 };
/** A mesh that tears between this many pairs of joints does not fit its skeleton, however slight each tear. */
export const WIDESPREAD = 4;

/** A tongue or a tentacle that the clip slides out takes its skin along. */
function shootsOut(clip: SampledClip, node: number): Waiver | undefined {
  const slides = signalsOf(clip).some((signal) => signal.node === node && !signal.isRotation && !signal.isRoot);
  return slides && jointNamesOf(clip.character.model.rig)[node].part === 'face' ? mechanism(clip, node) : undefined;
}

export const stretch: Check = (clip, { maxGrowth, maxStretch, blockGrowth }) => {
  const scale = skinScaleOf(clip.character);
  /** Over 1 for an edge that is reported, and over 2 for one that blocks. */
  const scoreOf = (now: number, modelled: number): number => {
    const [growth, ratio] = [(now - modelled) / scale, now / modelled];
    const blocking = Math.max(
      Math.min(growth / blockGrowth, ratio / (2 * maxStretch)),
      Math.min(growth / (HUGE.growth * blockGrowth), ratio / HUGE.stretch),
    );
    return blocking > 1 ? 1 + blocking : Math.min(growth / maxGrowth, ratio / maxStretch, 2);
  };
  const limit = Math.min(maxGrowth, blockGrowth) * scale;
  const tear = worstTear(clip, limit, scoreOf);
  if (!tear) return undefined;
  const [first, joint] = tear.nodes.toSorted((a, b) => a - b).map((node) => clip.jointName(node));
  const growth = tear.length - tear.bindLength;
  const isHuge = tear.score > 2 && growth > HUGE.growth * blockGrowth * scale;
  // Where it is longest, a tear may lie along a limb and inside it.
  const atWorst = tornArea(clip, tear.frame);
  const others =
    atWorst < TORN_AREA.seen
      ? [1, 2].map((third) => (tear.frame + Math.round((third * clip.frames) / 3)) % clip.frames)
      : [];
  const area = Math.max(atWorst, ...others.map((frame) => tornArea(clip, frame)));
  const isWidespread = tear.places >= WIDESPREAD;
  const isBend = tear.isBend && !isHuge && !isWidespread;
  return {
    size: isHuge
      ? BROKEN
      : isWidespread
        ? LARGE * (1 + tear.places / WIDESPREAD)
        : isBend
          ? sized(tear.score)
          : Math.min(Math.max(tear.score, sized(0, area / TORN_AREA.large)), 1.5 * LARGE),
    assumes: isWidespread ? [] : [isPerformance(clip)],
    waivers: () => [
      hidden(area, TORN_AREA.seen),
      pushedPose(clip),
      isBend && { id: 'pushed-pose', evidence: 'the joints are neighbours, and the skin stretches as they bend' },
      shootsOut(clip, Math.max(...tear.nodes)),
    ],
    disturbs: isWidespread ? undefined : tear.nodes,
    code: 'stretch',
    mesh: tear.part.name,
    joint,
    frame: tear.frame,
    position: tear.position.toArray(),
    value: growth,
    limit,
    unit: 'm',
    ranges: tear.ranges,
    message: `an edge of ${tear.part.name} between ${first} and ${joint} grows by ${length(growth)}, from ${length(tear.bindLength)} (limit ${length(limit)})${tear.places > 1 ? `, and others do at ${count(tear.places - 1, 'more place')}` : ''}`,
    hint:
      tear.places >= WIDESPREAD
        ? 'Check that mesh and skeleton were bound in one place and pose, and that the clip was made for this rig.'
        : 'Look for stray weights of one of these joints, or for keys that pull the two apart.',
  };
};

export const collapse: Check = (clip, { maxTwist, blockTwist }) => {
  const pinch = worstPinch(clip, Math.min(maxTwist, blockTwist));
  if (!pinch) return undefined;
  const joint = clip.jointName(pinch.node);
  const girth = Math.round(100 * Math.cos(pinch.median / DEGREES / 2));
  return {
    size: sized(
      pinch.median / maxTwist,
      isHumanoid(clip.character.roles) || movesAs(clip, 'stride') ? pinch.median / blockTwist : 0,
    ),
    waivers: () => [
      pushedPose(clip),
      (isFinger(clip.character, pinch.node) || reachOf(clip.character)[pinch.node] < MINOR_REACH) && {
        id: 'hidden',
        evidence: `${joint} is a finger or as small as one, which a fist hides`,
      },
    ],
    code: 'collapse',
    mesh: pinch.part.name,
    joint,
    frame: pinch.frame,
    position: pinch.position.toArray(),
    value: pinch.median,
    limit: maxTwist,
    unit: 'deg',
    message: `${pinch.part.name} is wrung ${degrees(pinch.median)} or more at ${joint} for half of the clip, and keeps ${rounded(girth)}% of its girth (limit ${degrees(maxTwist)})`,
    hint: 'Correct the joint’s roll, or spread it over twist joints.',
  };
};
