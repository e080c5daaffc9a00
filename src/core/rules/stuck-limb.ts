import * as z from 'zod';
import { SURE } from '../base/inference.js';
import { highest, quantile, rangesWhere } from '../base/series.js';
import { degrees, length, rounded } from '../base/text.js';
import { angleStep, jointAnglesOf } from '../measure/joint-angles.js';
import { joltsOf } from '../measure/jolts.js';
import { bonesOf, degreesFromRest, gapsOf, limbSweep } from '../measure/limb-motion.js';
import { sweepOf } from '../measure/oscillation.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { signalsOf } from '../measure/signals.js';
import { positionAt } from '../motion/kinematics.js';
import {
  isPerformance,
  isPlain,
  isPlayedWhole,
  isUnlayered,
  isWholeBody,
  meantForFeet,
  strides,
  stridesOrIdles,
} from '../profile/assumptions.js';
import { claimOf } from '../profile/claims.js';
import { kindOf } from '../profile/kind.js';
import { movesAs } from '../profile/movement.js';
import { subjectOf } from '../profile/subject.js';
import { travelOf } from '../profile/travel.js';
import { humanoidOf } from '../rig/humanoid.js';
import { type Limb, limbsOf } from '../rig/limbs.js';
import { scaleOf } from '../rig/size.js';
import type { Fault } from './api/fault.js';
import { BROKEN, defineBuiltIn, inapplicable, LARGE, SEEN, sized, UNLIKELY } from './api/fault.js';
import { asNamed, fleshless, pushedPose } from './common/waivers.js';

const OPTIONS = z.strictObject({
  minDegrees: z.number().positive().default(0.5).describe('Degrees of motion under which a limb is still.'),
  activeDegrees: z.number().positive().default(15).describe('Degrees of motion at which another limb performs.'),
  maxGap: z.number().positive().default(0.15).describe('Metres that a hand or foot may be from the end of its limb.'),
  blockGap: z.number().positive().default(0.3).describe('The gap that blocks, if it lasts a quarter of the clip.'),
});
type Options = z.infer<typeof OPTIONS>;

/** Degrees within which a bone is in its rest pose. */
const AT_REST = 3;
/** An arm sticks out if it is less than this many degrees below the T-pose. An A-pose lowers it by up to 55, and a dropped shoulder by more. */
const A_POSE = 65;
/** And if neither the shoulder nor the elbow is flexed by more than this. */
const HELD_STRAIGHT = 45;

const nameFor = ({ side, kind }: Limb): string => (side ? `the ${side} ${kind}` : kind === 'leg' ? 'a leg' : 'a limb');

function sticksOut(clip: SampledClip, { side }: Limb, drop: number): boolean {
  const [shoulder, elbow] = ['shoulder', 'elbow'].map((kind) =>
    jointAnglesOf(clip).find(({ joint }) => joint.kind === kind && joint.bodySide === side),
  );
  if (!shoulder || !elbow) return false;
  return shoulder.side[0] > -drop && [shoulder, elbow].every(({ flexion }) => Math.abs(flexion[0]) < HELD_STRAIGHT);
}

/** How a still limb shows, if it does. Holding a thing, or standing on one leg, is acting. */
function weigh(
  clip: SampledClip,
  limb: Limb,
  { minDegrees, activeDegrees }: Options,
): Pick<Fault, 'size' | 'assumes'> | undefined {
  const limbs = limbsOf(clip.character);
  const isActive = (other: Limb): boolean => limbSweep(clip, other) > activeDegrees;
  const isPosed = (other: Limb): boolean =>
    limbSweep(clip, other) > minDegrees || degreesFromRest(clip, other) > AT_REST;
  const isAtRest = degreesFromRest(clip, limb) < AT_REST;
  const gait = strides(clip);
  const inGait = (size: number) => (gait.chance > UNLIKELY ? { size, assumes: [gait] } : undefined);
  if (limb.kind === 'leg') {
    // Travel over the floor shows that the legs have work to do, whatever the clip is.
    const isDragged =
      limb.side && isAtRest && limbs.filter(isActive).length >= 2 && travelOf(clip).value === 'travelling';
    if (isDragged && meantForFeet(clip).chance > 0.5) return { size: BROKEN };
    // So does a cycle of the other legs, whatever the clip is called: a gait with a leg at rest hardly looks like one.
    if (
      isAtRest &&
      gait.chance < SURE &&
      limbSweep(clip, limb.twin) > 2 * activeDegrees &&
      limbs.every((other) => other === limb || other.kind !== 'leg' || isActive(other)) &&
      kindOf(clip).value === 'loop'
    )
      return { size: BROKEN, assumes: [{ ...gait, chance: Math.max(gait.chance, 0.5) }] };
    return isActive(limb.twin) || (limb.side && limbs.some(isActive)) ? inGait(BROKEN) : undefined;
  }
  // A file that was saved posed falls back to that pose, which stands out only if it is nearly a T.
  const isUndriven = degreesFromRest(clip, limb, clip.character.model.rig.rest) < AT_REST;
  if (limb.side && (isAtRest || isUndriven) && sticksOut(clip, limb, isAtRest ? A_POSE : A_POSE / 2)) {
    const least = isAtRest || movesAs(clip, 'idle') ? minDegrees : activeDegrees;
    if (limbs.some((other) => other.kind === 'leg' && limbSweep(clip, other) > least))
      return { size: 2 * LARGE, assumes: [isPerformance(clip), ...isUnlayered(clip)] };
    // Over still legs, an action may be a layer for the other arm alone.
    const everyday = stridesOrIdles(clip);
    const claim = claimOf(clip);
    // With all four limbs at rest there is nothing to compare, and only what the clip is used as tells.
    if (claim && !limbs.some(isPosed) && (claim.movement === 'stride' || sticksOut(clip, limb, A_POSE / 2)))
      return { size: BROKEN, assumes: [claim] };
    if (!isPosed(limb.twin) || (everyday.chance < 0.5 && (limbs.filter(isPosed).length < 2 || !limbs.some(isActive))))
      return undefined;
    return everyday.chance < 0.5 ? { size: SEEN } : { size: BROKEN, assumes: [everyday] };
  }
  // Where even the reference pose is a moment of a clip, any arm that carries something is in its rest pose.
  if (!isAtRest || !isActive(limb.twin)) return undefined;
  return inGait(limb.side && !humanoidOf(clip.character).isPosed ? BROKEN : SEEN);
}

function stuck(clip: SampledClip, options: Options): Fault[] {
  const slides = (node: number): boolean => clip.motion.channel(node, 'translation')?.moves ?? false;
  const still = limbsOf(clip.character).filter(
    (limb) => limbSweep(clip, limb) < options.minDegrees && (limb.side || !limb.chain.some(slides)),
  );
  return still.flatMap((limb) => {
    const weighed = weigh(clip, limb, options);
    if (!weighed) return [];
    const [node] = bonesOf(limb);
    const joint = clip.jointName(node);
    const isBoth = still.includes(limb.twin) && weigh(clip, limb.twin, options);
    const state = degreesFromRest(clip, limb) < AT_REST ? 'in its rest pose' : 'in one pose';
    const busiest = Math.max(...limbsOf(clip.character).map((other) => limbSweep(clip, other)));
    const isKeyed = bonesOf(limb).some((bone) => clip.motion.channel(bone, 'rotation'));
    return {
      ...weighed,
      waivers: () => [
        fleshless(clip, node),
        asNamed(clip, 'layer'),
        limb.kind === 'arm' && weighed.size >= LARGE && pushedPose(clip),
      ],
      disturbs: limb.kind === 'leg' ? undefined : [node],
      code: 'still',
      frame: 0,
      joint,
      position: positionAt(clip.motion.worldAt(0), limb.chain[limb.chain.length - 1]).toArray(),
      value: limbSweep(clip, limb),
      limit: options.minDegrees,
      unit: 'deg',
      message: `${nameFor(limb)} (${joint}) stays ${state}${isBoth ? ', as does the other,' : ''} while ${busiest > options.minDegrees ? `other limbs turn by up to ${degrees(busiest)}` : limbsOf(clip.character).some((other) => degreesFromRest(clip, other) > AT_REST) ? 'the other limbs are posed' : 'the trunk moves'}`,
      hint: isKeyed
        ? 'Its keys never change. Bake IK and constraints onto the deforming joints, and export again.'
        : 'It has no tracks. Check the bone mapping and the joint names, and bake IK before export.',
      explains: ['foot-slide', 'skin-tear', 'scale-drift', 'self-intersection', 'joint-limit', 'ground-penetration'],
    };
  });
}

/** A joint of a leg that is still in a gait, where its twin swings through twice the angle that shows as a performance. */
function stiff(clip: SampledClip, limb: Limb, { minDegrees, activeDegrees }: Options): Fault[] {
  const gait = strides(clip);
  if (limb.kind !== 'leg' || gait.chance < 0.5 || limbSweep(clip, limb) < activeDegrees) return [];
  return bonesOf(limb).flatMap((node, at): Fault[] => {
    const twin = limb.twin.chain[at];
    const [value, swing] = [node, twin].map((own) => sweepOf(clip, own).degrees);
    if (value >= minDegrees || swing < 2 * activeDegrees) return [];
    const joint = clip.jointName(node);
    return [
      {
        size: SEEN,
        assumes: [gait, isPlain(clip)],
        waivers: () => [fleshless(clip, node)],
        code: 'stiff',
        frame: 0,
        joint,
        value,
        limit: minDegrees,
        unit: 'deg',
        message: `${joint} does not bend, while ${clip.jointName(twin)} swings by ${degrees(swing)}`,
        hint: 'Check that joint’s name and mapping, and that its keys were baked. If the leg is meant to be stiff, say so in the clip’s name.',
      },
    ];
  });
}

/** A limb stops if it is dead still for this share of a gait, and for these seconds. */
const [STOPPED_SHARE, STOPPED_SECONDS] = [0.4, 0.6];
/** Metres a stride at the reference height, by which the body must move meanwhile. */
const GOES_ON = 0.001;
/** Degrees a frame. */
const DEAD_STILL = 0.01;

/** A limb that strides for part of a gait, and is dead still for the rest while the body goes on. */
function stopping(clip: SampledClip, limb: Limb, { activeDegrees }: Options): Fault[] {
  const gait = strides(clip);
  if (gait.chance < 0.5 || limbSweep(clip, limb) < activeDegrees) return [];
  const bones = bonesOf(limb);
  const own = signalsOf(clip).filter(({ node }) => bones.includes(node));
  const { steps } = joltsOf(clip);
  const isStopped = (frame: number): boolean =>
    steps[frame] > GOES_ON && own.every((signal) => signal.steps[frame] < DEAD_STILL);
  const range = highest(rangesWhere(clip.frames, isStopped), ([from, to]) => to - from);
  const seconds = range ? (range[1] - range[0] + 1) / clip.fps : 0;
  const limit = Math.max(STOPPED_SECONDS, STOPPED_SHARE * clip.motion.clip.duration);
  if (!range || seconds <= limit) return [];
  const joint = clip.jointName(bones[0]);
  return [
    {
      size: SEEN,
      assumes: [gait, isPlain(clip), ...isPlayedWhole(clip)],
      waivers: () => [fleshless(clip, bones[0])],
      code: 'stops',
      frame: range[0],
      joint,
      value: seconds,
      limit,
      unit: 's',
      ranges: [range],
      message: `${nameFor(limb)} (${joint}) stops dead for ${rounded(seconds)} s while the body goes on (limit ${rounded(limit)} s)`,
      hint: 'Its keys do not cover the clip. Bake cycle modifiers and constraints over the whole range.',
    },
  ];
}

function detached(clip: SampledClip, limb: Limb, { maxGap, blockGap }: Options): Fault[] {
  const gaps = gapsOf(clip, limb);
  const scale = scaleOf(clip.character);
  const lasting = gaps ? quantile(gaps, 0.75) : 0;
  if (!gaps || !(lasting > maxGap * scale)) return [];
  const step = angleStep(clip);
  const sample = highest(gaps.keys(), (at) => gaps[at]) ?? 0;
  const [, lower, end] = limb.chain;
  return [
    {
      size: sized(lasting / (maxGap * scale), lasting / (blockGap * scale)),
      waivers: () => [fleshless(clip, end), lasting < blockGap * scale && pushedPose(clip)],
      disturbs: [lower, end],
      code: 'detached',
      frame: sample * step,
      joint: clip.jointName(end),
      position: positionAt(clip.motion.worldAt(sample * step), end).toArray(),
      value: gaps[sample],
      limit: maxGap * scale,
      unit: 'm',
      ranges: rangesWhere(clip.frames, (frame) => gaps[Math.floor(frame / step)] > maxGap * scale),
      message: `${clip.jointName(end)} is ${length(gaps[sample])} from the end of ${clip.jointName(lower)} (limit ${length(maxGap * scale)})`,
      hint: 'It is not a child of its limb, so only IK keeps them together. Bake IK onto every joint, and export again.',
      explains: ['skin-tear', 'foot-slide', 'joint-limit', 'scale-drift'],
    },
  ];
}

export default defineBuiltIn({
  id: 'stuck-limb',
  summary: 'A limb stays at rest, or comes apart, while the rest of the body performs.',
  reports:
    'A limb that is still while its twin or the rest of the body moves, or that stops for much of a gait; a hand or foot that leaves a limb that it is not parented to.',
  blocks: 'An arm that sticks out in its T-pose or A-pose, a still leg in a gait, and a wide gap that lasts.',
  options: OPTIONS,
  check({ sampled: clip, options }) {
    const limbs = limbsOf(clip.character);
    const whole = isWholeBody(clip);
    if (whole.chance < UNLIKELY)
      return inapplicable(`the subject (${subjectOf(clip.character).value}) is not a whole body`);
    if (['additive', 'pose'].includes(kindOf(clip).value))
      return inapplicable('a pose or an additive clip may leave limbs at rest');
    if (limbs.length === 0) return inapplicable('the rig has no pair of limbs');
    const faults = [
      ...stuck(clip, options),
      ...limbs.flatMap((limb) => [
        ...stiff(clip, limb, options),
        ...stopping(clip, limb, options),
        ...detached(clip, limb, options),
      ]),
    ];
    return faults.map((fault) => ({ ...fault, assumes: [whole, ...(fault.assumes ?? [])] }));
  },
});
