import * as z from 'zod';
import { highest, quantile, rangesWhere } from '../base/series.js';
import { degrees, length } from '../base/text.js';
import { claimOf, isDeedInLibrary, partOnly } from '../infer/claim.js';
import { nameOf } from '../infer/clip-name.js';
import { kindOf } from '../infer/kind.js';
import { travelOf } from '../infer/travel.js';
import { angleStep, jointAnglesOf } from '../measure/joint-angles.js';
import { bonesOf, degreesFromRest, gapsOf, limbSweep } from '../measure/limb-motion.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { positionAt } from '../motion/kinematics.js';
import { humanoidOf } from '../rig/humanoid.js';
import { type Limb, limbsOf } from '../rig/limbs.js';
import { scaleOf } from '../rig/size.js';
import { defineRule } from './api/define.js';
import { blocksIf, type RuleFinding, type Severity } from './api/finding.js';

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
/** Words for a clip that is made to be layered over another. */
const PARTIAL = /^(upper|lower|legs?|arms?|hands?|layer|mask|overlay|partial|only)$/;

const nameFor = ({ side, kind }: Limb): string => (side ? `the ${side} ${kind}` : kind === 'leg' ? 'a leg' : 'a limb');

function sticksOut(clip: SampledClip, { side }: Limb, drop: number): boolean {
  const [shoulder, elbow] = ['shoulder', 'elbow'].map((kind) =>
    jointAnglesOf(clip).find(({ joint }) => joint.kind === kind && joint.bodySide === side),
  );
  if (!shoulder || !elbow) return false;
  return shoulder.side[0] > -drop && [shoulder, elbow].every(({ flexion }) => Math.abs(flexion[0]) < HELD_STRAIGHT);
}

/** How bad it is that a limb is still. Holding a thing, or standing on one leg, is acting. */
function severityOf(clip: SampledClip, limb: Limb, { minDegrees, activeDegrees }: Options): Severity | undefined {
  const limbs = limbsOf(clip.character);
  const isActive = (other: Limb): boolean => limbSweep(clip, other) > activeDegrees;
  const isPosed = (other: Limb): boolean =>
    limbSweep(clip, other) > minDegrees || degreesFromRest(clip, other) > AT_REST;
  const isAtRest = degreesFromRest(clip, limb) < AT_REST;
  const isGait = claimOf(clip).stance === 'gait';
  if (limb.kind === 'leg') {
    if (isGait && (isActive(limb.twin) || (limb.side && limbs.some(isActive)))) return 'error';
    if (!limb.side || !isAtRest || limbs.filter(isActive).length < 2) return undefined;
    // With no name to go by, a cycle of the other leg or travel over the floor shows that the legs have work to do.
    const mustStep = travelOf(clip).value === 'travelling' || (isActive(limb.twin) && kindOf(clip).value === 'loop');
    if (mustStep && claimOf(clip).stance === 'unknown') return 'error';
    return isActive(limb.twin) && limbs.filter(isActive).length > 2 && !nameOf(clip).idle ? 'warning' : undefined;
  }
  // A file that was saved posed falls back to that pose, which stands out only if it is nearly a T.
  const isUndriven = degreesFromRest(clip, limb, clip.character.model.rig.rest) < AT_REST;
  if (limb.side && (isAtRest || isUndriven) && sticksOut(clip, limb, isAtRest ? A_POSE : A_POSE / 2)) {
    // With the legs at rest too, it is a clip for one part of the body, unless its name says otherwise.
    const least = isAtRest || nameOf(clip).idle ? minDegrees : activeDegrees;
    const legsPerform = limbs.some((other) => other.kind === 'leg' && limbSweep(clip, other) > least);
    if (legsPerform || (isPosed(limb.twin) && nameOf(clip).idle)) return 'error';
    // Over still legs, a deed may be played on the other arm alone.
    return isPosed(limb.twin) && limbs.filter(isPosed).length > 1 ? blocksIf(!nameOf(clip).action) : undefined;
  }
  if (!isAtRest || !nameOf(clip).gait || !isActive(limb.twin)) return undefined;
  // Where even the reference pose is a moment of a clip, any arm that carries something is in its rest pose.
  return blocksIf(limb.side && !humanoidOf(clip.character).isPosed);
}

function stuck(clip: SampledClip, options: Options): RuleFinding[] {
  const slides = (node: number): boolean => clip.motion.channel(node, 'translation')?.moves ?? false;
  const still = limbsOf(clip.character).filter(
    (limb) => limbSweep(clip, limb) < options.minDegrees && (limb.side || !limb.chain.some(slides)),
  );
  return still.flatMap((limb) => {
    const severity = severityOf(clip, limb, options);
    if (!severity) return [];
    const [node] = bonesOf(limb);
    const joint = clip.jointName(node);
    const isBoth = still.includes(limb.twin) && severityOf(clip, limb.twin, options);
    const state = degreesFromRest(clip, limb) < AT_REST ? 'in its rest pose' : 'in one pose';
    const busiest = Math.max(...limbsOf(clip.character).map((other) => limbSweep(clip, other)));
    const isKeyed = bonesOf(limb).some((bone) => clip.motion.channel(bone, 'rotation'));
    return {
      severity,
      code: 'still',
      frame: 0,
      joint,
      position: positionAt(clip.motion.worldAt(0), limb.chain[limb.chain.length - 1]).toArray(),
      value: limbSweep(clip, limb),
      limit: options.minDegrees,
      unit: 'deg',
      message: `${nameFor(limb)} (${joint}) stays ${state}${isBoth ? ', as does the other,' : ''} while other limbs turn by up to ${degrees(busiest)}`,
      hint: isKeyed
        ? 'Its keys never change. Bake IK and constraints onto the deforming joints, and export again.'
        : 'It has no tracks. Check the bone mapping and the joint names, and bake IK before export.',
      explains: ['foot-slide', 'skin-tear', 'scale-drift', 'self-intersection', 'joint-limit', 'ground-penetration'],
    };
  });
}

function detached(clip: SampledClip, limb: Limb, { maxGap, blockGap }: Options): RuleFinding[] {
  const gaps = gapsOf(clip, limb);
  const scale = scaleOf(clip.character);
  const lasting = gaps ? quantile(gaps, 0.75) : 0;
  if (!gaps || !(lasting > maxGap * scale)) return [];
  const step = angleStep(clip);
  const sample = highest(gaps.keys(), (at) => gaps[at]) ?? 0;
  const [, lower, end] = limb.chain;
  return [
    {
      severity: lasting > blockGap * scale ? 'error' : isDeedInLibrary(clip) ? 'info' : 'warning',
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

export default defineRule({
  id: 'stuck-limb',
  summary: 'A limb stays at rest, or comes apart, while the rest of the body performs.',
  reports:
    'A limb that is still while its twin or the rest of the body moves; a hand or foot that leaves a limb that it is not parented to.',
  blocks: 'An arm that sticks out in its T-pose or A-pose, a still leg in a gait, and a wide gap that lasts.',
  options: OPTIONS,
  check({ sampled: clip, options }) {
    const limbs = limbsOf(clip.character);

    if (limbs.length === 0) return { skipped: 'the rig has no pair of limbs' };
    const skipped = partOnly(clip.character);
    if (skipped) return { skipped };
    const kind = kindOf(clip).value;
    if (kind === 'additive' || kind === 'pose' || (nameOf(clip).pose && !clip.facts.kind))
      return { skipped: 'a pose or an additive clip may leave limbs at rest' };
    const part = claimOf(clip).words.find((word) => PARTIAL.test(word));
    const isLayer = part && !(claimOf(clip).stance === 'gait' && /^(arm|hand)/.test(part));
    return [...(isLayer ? [] : stuck(clip, options)), ...limbs.flatMap((limb) => detached(clip, limb, options))];
  },
});
