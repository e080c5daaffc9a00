import * as z from 'zod';
import { chanceOf, SURE } from '../../base/inference.js';
import { highest, median, quantile, rangesWhere } from '../../base/series.js';
import { degrees, length, rounded } from '../../base/text.js';
import { leansOf } from '../../measure/balance.js';
import { bodyAxisOf } from '../../measure/body-axis.js';
import { angleStep } from '../../measure/joint-angles.js';
import { lowestOf } from '../../measure/lowest.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { hasKnownFloor, isPlain, meantForFeet, onFeet, strides, stridesOrIdles } from '../../profile/assumptions.js';
import { floorOf } from '../../profile/floor.js';
import { kindOf } from '../../profile/kind.js';
import { isRun, movesAs } from '../../profile/movement.js';
import { STANDING_SUBJECTS, subjectOf } from '../../profile/subject.js';
import { bodyOf } from '../../rig/body.js';
import { feetOf, restsOnFloor } from '../../rig/feet.js';
import { hasHumanBuild } from '../../rig/limbs.js';
import { sizeOf } from '../../rig/size.js';
import type { Fault } from '../api/fault.js';
import { BROKEN, defineBuiltIn, inapplicable, sized, UNLIKELY } from '../api/fault.js';
import { asNamed, heldPose, sharedByAllClips } from '../common/waivers.js';
import { type OddCarriage, oddCarriagesOf } from './carriage.js';
import { rightingOf, wrongUnitOf } from './misplacement.js';
import { rescaleTranslations, turnBody } from './repair.js';

const share = z.number().positive();
const kept = (value: number, what: string) =>
  share.default(value).describe(`Degrees that a plain gait or idle may keep ${what}.`);
const OPTIONS = z.strictObject({
  maxLean: share.default(40).describe('Degrees that a humanoid may lean from feet to shoulders throughout a gait.'),
  maxOverhang: share.default(14).describe('Degrees that hips and shoulders may lean out from the feet for a second.'),
  maxTilt: share.default(60).describe('Degrees from upright beyond which a body is not on its feet.'),
  maxHeight: share.default(0.4).describe('Character heights that a clip on foot may stay above or below the floor.'),
  blockHeight: share.default(5).describe('The same for any other clip.'),
  maxStoop: kept(55, 'the chest bent from the pelvis'),
  maxChestTurn: kept(55, 'the chest turned from the pelvis'),
  maxHeadTilt: kept(50, 'the head tilted'),
  maxHeadTurn: kept(60, 'the head turned'),
  maxArmRise: kept(25, 'both arms above the shoulders'),
  maxArmsBack: kept(80, 'both arms behind the back'),
  maxSplay: kept(40, 'a thigh swung sideways'),
  maxCrossing: kept(15, 'both thighs swung inwards'),
  maxFootTilt: kept(55, 'a foot tilted'),
  blockMargin: z.number().nonnegative().default(20).describe('Degrees past one of those at which a plain gait blocks.'),
});
type Options = z.infer<typeof OPTIONS>;

const SYMPTOMS = ['ground-penetration', 'floating', 'foot-slide', 'facing', 'root-motion', 'heading-jump'];
/** A clip is tipped if all but this share of its frames are, which allows for a stray rest frame. */
const STRAY_SHARE = 0.1;
/** A body whose lowest point is within this share of its size of the floor lies on it. */
const RESTING = 0.07;
/** Degrees past a limit before anyone could tell. */
const NOTICED = 4;
/** A wrong axis tips a body one way. One whose axis wheels about more than this is tumbling, or dancing on its hands. */
const STEADY = 0.9;
/** Degrees of tilt beyond which a body is more upside down than lying. */
const UPSIDE_DOWN = 135;

function tipped(clip: SampledClip, { maxTilt, maxLean }: Options): Fault | undefined {
  const { character } = clip;
  const { tilts, steadiness } = bodyAxisOf(clip);
  const tilt = quantile(tilts, STRAY_SHARE);
  if (!(tilt > Math.min(maxLean, maxTilt))) return undefined;
  const onFoot = meantForFeet(clip);
  const [isHuman, isGait] = [hasHumanBuild(character), strides(clip).chance > 0.5];
  const limit = isHuman && isGait ? Math.min(maxLean, maxTilt) : maxTilt;
  if (!(tilt > limit) || (clip.facts.support && onFoot.chance === 0) || (steadiness < STEADY && !isGait))
    return undefined;

  const level = (median(lowestOf(clip).heights) - floorOf(clip).value) / sizeOf(character).value;
  const isResting = Math.abs(level) < RESTING;
  const righting = tilt > maxTilt ? rightingOf(clip) : undefined;
  // A clip may lie or swim, but not half under the floor with its soles on a wall through the origin.
  const isHalfUnder =
    clip.motion.path(bodyOf(character).hips)[1] - floorOf(clip).value < (RESTING / 2) * sizeOf(character).value;
  const isProven = righting?.about === 'origin' && !isResting && (onFoot.chance > UNLIKELY || isHalfUnder);
  // A creature's tilt is from its rest pose, and that may be what lies down.
  const isKnown =
    isHuman ||
    (restsOnFloor(character) && (isProven || (feetOf(character).length > 0 && hasUprightClip(clip, maxTilt))));
  if (!isKnown || (!isProven && onFoot.chance < (isResting && !righting ? SURE : UNLIKELY))) return undefined;

  // One that lies properly on the floor may be asleep.
  const isBroken = tilt > maxTilt && (isProven || isGait || tilt > UPSIDE_DOWN || !isResting || righting !== undefined);
  const attitude = tilt > UPSIDE_DOWN ? 'is upside down' : tilt > maxTilt ? 'lies' : 'leans';
  const step = angleStep(clip);
  const usual = median(tilts);
  return {
    size: isBroken ? BROKEN : sized(tilt / limit),
    // With no soles to show it, a body that is tipped about its origin may just have fallen over.
    assumes: isProven && feetOf(character).length > 0 ? [] : [isGait ? strides(clip) : onFoot],
    waivers: () => [clip.siblings().length > 0 && heldPose(clip)],
    code: 'tipped',
    frame: tilts.indexOf(usual) * step,
    value: usual,
    limit,
    unit: 'deg',
    ranges: rangesWhere(clip.frames, (frame) => tilts[Math.floor(frame / step)] > limit),
    message: `the body ${attitude} throughout, ${degrees(usual)} from upright (limit ${degrees(limit)})`,
    hint: 'Export with Y up, and apply the armature’s rotation first. If it is meant to lie or swim, declare its "support".',
    fixable: isBroken && righting !== undefined,
  };
}

function hasUprightClip(clip: SampledClip, maxTilt: number): boolean {
  return clip
    .siblings()
    .some((other) => meantForFeet(other).chance > UNLIKELY && bodyAxisOf(other).tilts[0] < maxTilt / 2);
}

function inWrongUnit(clip: SampledClip): Fault | undefined {
  const { ratio, nodes } = wrongUnitOf(clip) ?? {};
  if (!ratio || !nodes) return undefined;
  const { hips } = bodyOf(clip.character);
  const height = clip.motion.path(hips)[1] - floorOf(clip).value;
  const whose = nodes.some((node) => node > hips) ? 'the skeleton' : clip.jointName(nodes[0]);
  return {
    size: BROKEN,
    code: 'unit',
    frame: 0,
    value: ratio,
    unit: 'ratio',
    message: `translation keys of ${whose} are ${rounded(ratio)} times what the rig needs, which puts the hips ${length(height)} above the floor`,
    hint: 'The clip and the rig are in different units. Export both with the same scale.',
    fixable: true,
    explains: [...SYMPTOMS, 'scale-drift', 'skin-tear', 'pose-pop', 'jitter', 'loop-seam', 'tempo', 'stuck-limb'],
  };
}

function offFloor(clip: SampledClip, { maxHeight, blockHeight }: Options): Fault | undefined {
  const { character } = clip;
  if (clip.facts.support === 'airborne') return undefined;
  const { heights } = lowestOf(clip);
  const floor = floorOf(clip).value;
  const [least, most] = [0, 1].map((end) => quantile(heights, end));
  const nearest = Math.min(Math.max(floor, least), most);
  const gap = nearest - floor;
  // A creature may idle on the wing.
  const isOnFoot =
    meantForFeet(clip).chance > 0.5 &&
    onFeet(clip).chance > 0.5 &&
    (gap < 0 || hasHumanBuild(character) || movesAs(clip, 'stride'));
  const hasFeet = feetOf(character).length > 0;
  const isFar = Math.abs(gap) > blockHeight * sizeOf(character).value;
  const isHeld = isOnFoot && hasFeet && !isFar;
  const limit = (isHeld ? maxHeight : blockHeight) * sizeOf(character).value;
  // What has no feet may be made to hang where it rests.
  const fromRest = hasFeet ? Infinity : Math.abs(nearest - bodyOf(character).bounds.min[1]);
  if (!(Math.min(Math.abs(gap), fromRest) > limit)) return undefined;
  return {
    size: BROKEN,
    assumes: [hasKnownFloor(clip), ...(isHeld ? [onFeet(clip)] : [])],
    waivers: () => [heldPose(clip)],
    code: 'off-floor',
    frame: Math.max(heights.indexOf(nearest), 0),
    value: Math.abs(gap),
    limit,
    unit: 'm',
    message: `the body stays ${length(Math.abs(gap))} or more ${gap > 0 ? 'above' : 'under'} the floor (limit ${length(limit)})`,
    hint: 'Check the hips’ translation track: its axes, its unit, and that it was exported. Or declare the "floor" height, or "support": "airborne".',
  };
}

/** A walk and a run lean into their speed, by up to this many times as much. */
const [WALK_LEAN, RUN_LEAN] = [1.25, 2.5];

/** Over a second, the weight of someone who stands or walks is over the feet. */
function offBalance(clip: SampledClip, { maxOverhang }: Options): Fault | undefined {
  const everyday = stridesOrIdles(clip);
  if (!hasHumanBuild(clip.character) || Math.min(everyday.chance, onFeet(clip).chance) < 0.5) return undefined;
  const leans = leansOf(clip);
  const [lean, limit] = [
    quantile(leans, 1),
    maxOverhang * (isRun(clip) ? RUN_LEAN : movesAs(clip, 'stride') ? WALK_LEAN : 1),
  ];
  const isUsual = (): boolean =>
    clip.siblings().some((other) => movesAs(other, 'idle', 'stride')) &&
    clip.siblings().every((other) => quantile(leansOf(other), 1) > 0.6 * lean || !movesAs(other, 'idle', 'stride'));
  return lean > limit
    ? {
        size: sized(lean / limit),
        assumes: [everyday, onFeet(clip)],
        waivers: () => [
          asNamed(clip, 'leaning'),
          isUsual() && sharedByAllClips('all the file’s gaits and idles lean so'),
        ],
        code: 'balance',
        frame: leans.indexOf(lean),
        value: lean,
        limit,
        unit: 'deg',
        ranges: rangesWhere(clip.frames, (frame) => leans[frame] > limit),
        message: `the hips and shoulders lean ${degrees(lean)} out from the feet, so the weight is not over them (limit ${degrees(limit)})`,
        hint: 'Check the root for a tilt, such as a camera’s in a capture from video. If it leans on something, declare "support": "seated".',
        explains: ['ground-penetration'],
        series: () => ({ title: 'Lean out from the feet', lines: [{ label: 'lean', values: leans }] }),
      }
    : undefined;
}

function oddlyCarried(clip: SampledClip, options: Options): Fault | undefined {
  const plain = isPlain(clip);
  if (plain.chance < 0.25) return undefined;
  const past = ({ name, degrees: kept }: OddCarriage): number => kept - options[name];
  const worst = highest(oddCarriagesOf(clip, options), past);
  if (!worst) return undefined;
  const limit = options[worst.name];
  const isUsual = (): boolean => {
    const alike = clip
      .siblings()
      .filter((other) =>
        oddCarriagesOf(other, { ...options, [worst.name]: 0.8 * limit }).some(({ name }) => name === worst.name),
      );
    return alike.length > clip.siblings().length / 2;
  };
  return {
    // An idle may be any pose.
    size: sized(past(worst) / NOTICED, movesAs(clip, 'stride') ? past(worst) / options.blockMargin : 0),
    // With no other clip to go by, it may be how this character carries itself.
    assumes: [
      clip.siblings().length > 0 ? plain : { ...plain, chance: Math.min(plain.chance, clip.facts.activity ? 1 : 0.6) },
    ],
    waivers: () => [isUsual() && sharedByAllClips('most of the file’s clips are carried so')],
    disturbs: [worst.joint.above.node],
    code: 'carriage',
    frame: 0,
    joint: clip.jointName(worst.joint.below.node),
    value: worst.degrees,
    limit,
    unit: 'deg',
    message: `${worst.says.replace('#', degrees(worst.degrees))}, as in no plain gait or idle (limit ${degrees(limit)})`,
    hint: 'The clip was probably made for another rest pose or other joint axes. Retarget it: `motionqc retarget`.',
    explains: ['ground-penetration', 'self-intersection'],
  };
}

export default defineBuiltIn({
  id: 'posture',
  summary: 'The body’s attitude or height is not what the clip claims.',
  reports:
    'A body that lies, leans or hangs upside down throughout, or stays far off the floor; translation keys in another unit than the rig; weight that is not over the feet; a gait or idle that keeps its trunk, head, arms, legs or feet where no plain one does. Only a declared "support" or "subject" excuses a gait.',
  blocks:
    'All but a lean, a loss of balance, a carriage within the margin, and an idle or an action that lies properly on the floor.',
  options: OPTIONS,
  check({ sampled: clip, options }) {
    const { character } = clip;
    const { hips } = bodyOf(character);
    if (hips < 0) return inapplicable('nothing in the file is jointed');
    // Bones in too large a unit shrink to nothing, and look like the zeros of an additive clip.
    const isAdditive = kindOf(clip).value === 'additive';
    if (isAdditive && (kindOf(clip).source !== 'motion' || !wrongUnitOf(clip)))
      return inapplicable('an additive clip stores differences, not poses');
    const subject = subjectOf(character);
    if (chanceOf(subject, ...STANDING_SUBJECTS) < UNLIKELY)
      return inapplicable(`the subject (${subject.value}) does not stand on a floor`);
    const found =
      (isAdditive ? undefined : tipped(clip, options)) ??
      inWrongUnit(clip) ??
      offFloor(clip, options) ??
      oddlyCarried(clip, options) ??
      offBalance(clip, options);
    return found ? [{ joint: clip.jointName(hips), explains: SYMPTOMS, ...found }] : [];
  },
  repair: [
    {
      name: 'up-axis',
      stage: 'keys',
      apply({ sampled, finding }) {
        const righting = finding.code === 'tipped' ? rightingOf(sampled) : undefined;
        return righting && { keys: turnBody(sampled, righting) };
      },
      alsoMends: SYMPTOMS,
    },
    {
      name: 'unit',
      stage: 'keys',
      apply({ sampled, finding }) {
        const unit = finding.code === 'unit' ? wrongUnitOf(sampled) : undefined;
        return unit && { keys: rescaleTranslations(sampled.motion.clip, unit) };
      },
      alsoMends: [...SYMPTOMS, 'scale-drift'],
    },
  ],
});
