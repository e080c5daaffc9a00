import * as z from 'zod';
import { SURE } from '../../base/inference.js';
import { highest, quantile, rangesWhere } from '../../base/series.js';
import { rounded } from '../../base/text.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { positionAt } from '../../motion/kinematics.js';
import { lineage } from '../../motion/model.js';
import { isAsTaken, loops, stridesOrIdles } from '../../profile/assumptions.js';
import { kindOf } from '../../profile/kind.js';
import { perFile } from '../../profile/per-file.js';
import { isAccessory } from '../../profile/significance.js';
import { subjectOf } from '../../profile/subject.js';
import { jointsOf, wringsSkin } from '../../rig/anatomy.js';
import { bodyOf } from '../../rig/body.js';
import type { Character } from '../../rig/character.js';
import type { Joint } from '../../rig/joint.js';
import { isHumanoid, LIMB_SEGMENTS, SIDES } from '../../rig/roles.js';
import type { Fault } from '../api/fault.js';
import { BROKEN, defineBuiltIn, inapplicable, LARGE, sized, UNSEEN, VISIBLE } from '../api/fault.js';
import { asNamed, heldPose, mechanism, sharedByAllClips } from '../common/waivers.js';
import { type Deformation, deformationsOf } from './deformation.js';

/** Joints with less reach, as a share of the character's size, are scaled for blinks and the like. */
const LEAST_REACH = 0.05;
/** A scale that moves the body by under this share of its size does not show. */
const LEAST_SHIFT = 0.025;
/** Scaled to less than this, a part is hidden. */
const HIDDEN = 0.05;
/** A part that ends under this share of how it began has shrunk away. */
const SHRUNK = 0.2;
/** A part held within this factor of its size may be a design; beyond it, it is a unit mistake. */
const DESIGN_FACTOR = 3;
/** A change of volume beyond this share is more than a squash. */
const MORE_THAN_SQUASH = 0.5;
/** Factors by which a limb's size may change in a gait or an idle: before it shows, and before no rig is made so. */
const [WARPED, NEVER_MEANT] = [1.4, 1.8];
/** A long bone whose length is off by this share from start to end breaks its limb. */
const COLLAPSED = 0.7;
/** A joint that is this share of the character's size from its place is out of its socket; in a humanoid's spine or neck, at half this. */
const DISLOCATED = 0.15;
/** A bone whose length is off by this share is stretched, and plainly so by twice this, or four times for a creature’s or a part of one. */
const STRETCH = 0.1;

const options = z.strictObject({
  maxChange: z
    .number()
    .positive()
    .default(0.05)
    .describe('The share by which scale or length may differ from rest; six times this where a limb joins the trunk.'),
  blockChange: z.number().positive().default(0.08).describe('The lasting change that blocks.'),
});

type Options = z.output<typeof options>;

const off = (ratio: number): number => Math.abs(ratio - 1);
const peak = ({ ratios }: Deformation): number => highest(ratios.keys(), (frame) => off(ratios[frame])) ?? 0;
const factorOf = (item: Deformation): number => Math.max(item.ratios[peak(item)], 1 / item.ratios[peak(item)]);
const keyOf = ({ node, of }: Deformation): string => `${of} ${node}`;

/** For each joint, the ratio that each of the file's clips holds it at from start to end, if any does. */
const heldInFile = perFile((clips) => {
  const held = new Map<string, number[]>();
  for (const item of clips.flatMap(deformationsOf)) {
    const [first] = item.ratios;
    if (item.ratios.some((ratio) => Math.abs(ratio / first - 1) > 0.1)) continue;
    if (!held.has(keyOf(item))) held.set(keyOf(item), []);
    held.get(keyOf(item))?.push(first);
  }
  return held;
});

/** Whether another clip holds the joint as this one does, so that it is how the character was made. */
function isShared(clip: SampledClip, item: Deformation, { maxChange }: Options): boolean {
  const alike = (ratio: number): boolean => Math.abs(ratio / item.ratios[0] - 1) < maxChange;
  return item.ratios.every(alike) && (heldInFile(clip).get(keyOf(item)) ?? []).filter(alike).length >= 2;
}

/** The joint of the anatomy at a node. A tail, a face or a piece of cloth may be animated by any means. */
const jointAt = (character: Character, node: number): Joint | undefined =>
  jointsOf(character).find(({ kind, below }) => below.node === node && kind !== 'appendage' && kind !== 'face');

type Weighed = Pick<Fault, 'size' | 'waivers'>;

function weighScale(clip: SampledClip, item: Deformation, limits: Options): Weighed {
  const { character } = clip;
  const { ratios, volumes, node } = item;
  const [first, last, volume] = [ratios[0], ratios[clip.frames - 1], volumes[clip.frames - 1]];
  const isRoot = lineage(character.model.rig, bodyOf(character).hips).includes(node);
  const isHuman = isHumanoid(character.roles);
  const largest = quantile(ratios, 1);
  // A file may be saved on the frame where it has shrunk away.
  const hides =
    (ratios.some((ratio) => Math.abs(ratio) < HIDDEN) && (!isRoot || largest > 0.5)) ||
    (Math.abs(last) < SHRUNK * first && loops(clip).chance < 0.5);
  const isAnatomy = jointAt(character, node) !== undefined;
  if (hides || (item.reach < LEAST_REACH && !isAnatomy)) return { size: UNSEEN };
  // A stride or a breath does not change the size of a paw, a finger or a neck, however a blow may.
  const isWarped = isAnatomy && largest > WARPED * quantile(ratios, 0) && stridesOrIdles(clip).chance > 0.5;
  // Under a scaled joint, it may only be undoing that.
  const follows =
    isWarped &&
    deformationsOf(clip).some(
      (own) => own.of === 'scale' && lineage(character.model.rig, node).includes(own.node, 1) && factorOf(own) > WARPED,
    );
  const warp = isWarped && !follows ? factorOf(item) / WARPED : 0;
  if (item.reach < LEAST_REACH) return { size: sized(Math.min(warp, (item.reach * off(largest)) / LEAST_SHIFT)) };
  // Any part at any size may be a design, but not one that is in another unit from start to end.
  const isUniform = Math.abs(volume / last ** 3 - 1) < limits.maxChange;
  if (
    isUniform &&
    ratios.every((ratio) => ratio > DESIGN_FACTOR || ratio < (isRoot ? 1 / DESIGN_FACTOR : 2 * HIDDEN))
  ) {
    // A prop that grows in another clip may be saved at any of its sizes.
    const grows = (): boolean =>
      (squashedInFile(clip).get(node) ?? 0) > (heldInFile(clip).get(keyOf(item)) ?? []).length;
    return { size: BROKEN, waivers: () => [(!isRoot || grows()) && mechanism(clip)] };
  }

  const drifts = Math.abs(last - first) > limits.maxChange;
  // A loop may well start and end on a squashed frame.
  const stays = (drifts || ratios.every((ratio) => off(ratio) > limits.maxChange)) && off(volume) > 0.7 * off(last);
  const lasting = stays
    ? Math.min(off(last) / Math.max(limits.blockChange, limits.maxChange), (item.reach * off(last)) / LEAST_SHIFT)
    : 0;
  const swelling = isHuman ? Math.min(off(volumes[peak(item)]) / MORE_THAN_SQUASH, off(ratios[peak(item)]) / 0.3) : 0;
  // Creatures swell, gape and shrink, so only their whole size, or a jump at a loop's wrap, breaks a clip.
  const breaks =
    (isHuman && (isRoot || isUniform || drifts)) ||
    (isRoot && isUniform && subjectOf(character).confidence >= SURE) ||
    (drifts && loops(clip).chance >= SURE);
  const isShown = breaks || isHuman || subjectOf(character).value === 'quadruped';
  const isMadeSo = (): boolean =>
    isShared(clip, item, limits) ||
    (!isUniform && warp * WARPED < NEVER_MEANT && (squashedInFile(clip).get(node) ?? 0) >= 3);
  return {
    size: Math.min(sized(Math.max(swelling, warp, isShown ? lasting : 0), breaks ? lasting : 0), 1.5 * LARGE),
    waivers: () => [
      mechanism(clip),
      heldPose(clip),
      (!isRoot || drifts) && last < SHRUNK && asNamed(clip, 'ending'),
      !isRoot &&
        !isWarped &&
        isAccessory(character, node) && {
          id: 'mechanism',
          evidence: `${clip.jointName(node)} carries no limb, and may be animated by its scale`,
        },
      isMadeSo() &&
        (isRoot && isUniform
          ? sharedByAllClips('other clips hold it at that size too')
          : { id: 'mechanism', evidence: 'other clips scale it too, so it is made to' }),
    ],
  };
}

/** For each joint, the number of a file's clips that change its scale, or its bone's length, by more than a stretch. */
const clipsChanging = (of: Deformation['of']) =>
  perFile((clips) => {
    const counts = new Map<number, number>();
    for (const item of clips.flatMap(deformationsOf))
      if (item.of === of && off(item.ratios[peak(item)]) > STRETCH)
        counts.set(item.node, (counts.get(item.node) ?? 0) + 1);
    return counts;
  });
const [squashedInFile, stretchedInFile] = [clipsChanging('scale'), clipsChanging('length')];

/** Rigs slide necks, shoulders and IK feet about, so only a limb's long bones have a length. The others have a place. */
function weighLength(clip: SampledClip, item: Deformation): Weighed {
  const { roles, model } = clip.character;
  const joint = jointAt(clip.character, item.node);
  // Rigid parts part without stretching anything.
  const isSkinned = joint !== undefined && wringsSkin(clip.character, joint);
  const isHuman = SIDES.some((side) =>
    LIMB_SEGMENTS.some(([from, to]) => {
      const line = lineage(model.rig, roles.joints.get(`${side}${to}`) ?? -1);
      return line.slice(0, Math.max(line.indexOf(roles.joints.get(`${side}${from}`) ?? -1), 0)).includes(item.node);
    }),
  );
  const isLongBone = isHuman || (isSkinned && ['leg', 'limb'].includes(joint.kind));
  const isWhole =
    isHuman && [item.node, model.rig.parents[item.node]].every((node) => [...roles.joints.values()].includes(node));
  const stretch = isLongBone ? off(item.ratios[peak(item)]) / ((isWhole ? 2 : 4) * STRETCH) : 0;
  const isEveryday = stridesOrIdles(clip).chance > 0.5;
  return {
    size: sized(
      Math.max(
        stretch,
        isSkinned && isEveryday ? item.shift / (DISLOCATED / (isHumanoid(roles) && !item.isSocket ? 2 : 1)) : 0,
      ),
      isLongBone ? Math.min(quantile(item.ratios.map(off), 0) / COLLAPSED, 1.5) : 0,
    ),
    waivers: () => [
      asNamed(clip, 'ending'),
      (stretchedInFile(clip).get(item.node) ?? 0) >= 2 && {
        id: 'mechanism',
        evidence: 'other clips stretch it too, so it is made to',
      },
    ],
  };
}

export default defineBuiltIn({
  id: 'scale-drift',
  summary: 'A joint’s scale or a bone’s length differs from rest.',
  reports:
    'Scale or bone length off rest by more than the limit, on joints that deform the body. On any body it warns of a stretched limb, and of a limb or a neck that swells or leaves its socket in a gait or an idle.',
  blocks:
    'Scale that stays off or ends off, 100x included, and a limb’s bone that stays 70% off its length. Squash and stretch, hidden parts, and what several clips hold alike are info.',
  options,
  check({ sampled: clip, options: limits }) {
    if (kindOf(clip).value === 'additive') return inapplicable('an additive clip stores differences, not sizes');
    const turned = new Set(clip.facts.onlyTurns ? clip.character.roles.joints.values() : []);
    const all = deformationsOf(clip).filter(
      (item) => !turned.has(item.node) && off(item.ratios[peak(item)]) > limits.maxChange * (item.isSocket ? 6 : 1),
    );
    // When a quarter of the bones are far off all the time, the clip was made for another skeleton, or in another unit.
    const far = 5 * Math.max(limits.blockChange, limits.maxChange);
    const stretched = all.filter(
      ({ of, isSocket, ratios }) => of === 'length' && !isSocket && ratios.every((ratio) => off(ratio) > far),
    );
    const isForeign = stretched.length >= Math.max(bodyOf(clip.character).joints.length / 4, 3);
    all.sort((a, b) => off(b.ratios[peak(b)]) - off(a.ratios[peak(a)]));
    return all.map((item): Fault => {
      const own = item.of === 'scale' ? weighScale(clip, item, limits) : weighLength(clip, item);
      const { size, waivers } = isForeign && stretched.includes(item) ? { size: BROKEN, waivers: undefined } : own;
      const frame = peak(item);
      const joint = clip.jointName(item.node);
      const what = item.of === 'scale' ? `the scale of ${joint}` : `the bone to ${joint}`;
      return {
        size: size < VISIBLE ? UNSEEN : size,
        assumes: [isAsTaken(clip)],
        waivers,
        ...(size < BROKEN && isShared(clip, item, limits) && { code: 'held', wholeFile: true }),
        frame,
        joint,
        position: positionAt(clip.motion.worldAt(frame), item.node).toArray(),
        series: () => ({
          title: `How far ${what} is off its rest value`,
          lines: [{ label: joint, values: item.ratios.map(off) }],
        }),
        value: off(item.ratios[frame]),
        limit: limits.maxChange,
        unit: 'ratio',
        ranges: rangesWhere(clip.frames, (at) => off(item.ratios[at]) > limits.maxChange),
        message: `${what} is ${rounded(item.ratios[frame])} times its rest value${size >= LARGE ? ' and does not return' : ''} (limit ${rounded(limits.maxChange * 100)}% off)`,
        hint:
          item.of === 'length' && size >= VISIBLE
            ? 'Unless the stretch is meant, remove this joint’s translation keys: they were made for another skeleton, or by stretchy IK.'
            : size >= LARGE
              ? 'Remove the scale keys, or apply the armature’s scale and export again in the same units as the mesh.'
              : 'Fine if this is squash and stretch, or by design; otherwise remove the keys.',
      };
    });
  },
});
