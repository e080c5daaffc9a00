import * as z from 'zod';
import { highest, rangesWhere } from '../base/series.js';
import { rounded } from '../base/text.js';
import { nameOf } from '../infer/clip-name.js';
import { type Deformation, deformationsOf } from '../infer/deformation.js';
import { kindOf } from '../infer/kind.js';
import { perFile } from '../infer/per-file.js';
import { isSureProp, subjectOf } from '../infer/subject.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { lineage } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import { isHumanoid } from '../rig/roles.js';
import { defineRule } from './api/define.js';
import { SEVERITY_RANK, type Severity } from './api/finding.js';

/** Joints with less reach, as a share of the character's size, are scaled for blinks and the like. */
const LEAST_REACH = 0.05;
/** Scaled to less than this, a part is hidden. */
const HIDDEN = 0.05;
/** A part held within this factor of its size may be a design; beyond it, it is a unit mistake. */
const DESIGN_FACTOR = 3;
/** A change of volume beyond this share is more than a squash. */
const MORE_THAN_SQUASH = 0.5;
/** A bone whose length is off by this share is stretched, and by twice this, plainly so. */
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

function scaleSeverity(clip: SampledClip, item: Deformation, limits: Options): Severity {
  const { character } = clip;
  const { ratios, volumes } = item;
  const [first, last] = [ratios[0], ratios[clip.frames - 1]];
  const isRoot = lineage(character.model.rig, bodyOf(character).hips).includes(item.node);
  const isHuman = isHumanoid(character.roles);
  const subject = subjectOf(character);
  const hides = ratios.some((ratio) => Math.abs(ratio) < HIDDEN) && (!isRoot || ratios.some((ratio) => ratio > 0.5));
  const { vanishing = '' } = nameOf(clip);
  const vanishes = vanishing.startsWith('transform') || (vanishing && last < 0.2 && first > 0.5);
  if (item.reach < LEAST_REACH || hides || vanishes) return 'info';

  const drifts = Math.abs(last - first) > limits.maxChange;
  const isHeld = ratios.every((ratio) => off(ratio) > limits.maxChange);
  // A loop may well start and end on a squashed frame.
  const lasts =
    off(last) > Math.max(limits.blockChange, limits.maxChange) &&
    (drifts || isHeld) &&
    off(volumes[clip.frames - 1]) > 0.7 * off(last);
  if (!lasts)
    return isHuman && off(volumes[peak(item)]) > MORE_THAN_SQUASH && off(ratios[peak(item)]) > 0.3 ? 'warning' : 'info';

  const isExtreme = (ratio: number): boolean => ratio > DESIGN_FACTOR || ratio < 1 / DESIGN_FACTOR;
  if (ratios.every(isExtreme)) return 'error';
  if (isShared(clip, item, limits)) return isRoot ? 'warning' : 'info';
  // Props and effects are animated by their scale, and creatures swell, gape and shrink.
  if (isSureProp(character)) return 'info';
  const isUniform = Math.abs(volumes[clip.frames - 1] / last ** 3 - 1) < limits.maxChange;
  // A joint that several clips squash along one axis is made to be.
  if (!isUniform && (squashedInFile(clip).get(item.node) ?? 0) >= 3) return 'info';
  if ((isRoot && isUniform) || isHuman || (drifts && kindOf(clip).value === 'loop')) return 'error';
  return subject.value === 'quadruped' ? 'warning' : 'info';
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

/** Rigs slide necks, shoulders, IK feet and helpers about on purpose, so only the long bones of a limb have a length. */
function lengthSeverity(clip: SampledClip, item: Deformation): Severity {
  const { roles, model } = clip.character;
  const roleOf = (node: number): string => [...roles.joints].find(([, own]) => own === node)?.[0] ?? '';
  const isLongBone = /(Upper|Lower)(Arm|Leg)$/.test(roleOf(model.rig.parents[item.node])) && roleOf(item.node) !== '';
  const shows = isLongBone && !nameOf(clip).vanishing && off(item.ratios[peak(item)]) > 2 * STRETCH;
  return shows && (stretchedInFile(clip).get(item.node) ?? 0) < 2 ? 'warning' : 'info';
}

export default defineRule({
  id: 'scale-drift',
  summary: 'A joint’s scale or a bone’s length differs from rest.',
  reports: 'Scale or bone length off rest by more than the limit, on joints that deform the body.',
  blocks:
    'Scale that stays off or ends off, 100x included. Squash and stretch, hidden parts, and what several clips hold alike are info.',
  options,
  check({ sampled: clip, options: limits }) {
    if (kindOf(clip).value === 'additive') return { skipped: 'an additive clip stores differences, not sizes' };
    const all = deformationsOf(clip).filter(
      (item) => off(item.ratios[peak(item)]) > limits.maxChange * (item.isSocket ? 6 : 1),
    );
    // When a quarter of the bones are far off all the time, the clip was made for another skeleton, or in another unit.
    const far = 5 * Math.max(limits.blockChange, limits.maxChange);
    const stretched = all.filter(({ of, ratios }) => of === 'length' && ratios.every((ratio) => off(ratio) > far));
    const isForeign = stretched.length >= Math.max(bodyOf(clip.character).joints.length / 4, 3);
    const judged = all.map((item) => {
      const own = item.of === 'scale' ? scaleSeverity(clip, item, limits) : lengthSeverity(clip, item);
      return { item, severity: isForeign && stretched.includes(item) ? 'error' : own } as const;
    });
    const severity = highest(judged, (own) => SEVERITY_RANK[own.severity])?.severity;
    const worst = highest(
      judged.filter((own) => own.severity === severity).map(({ item }) => item),
      (item) => off(item.ratios[peak(item)]),
    );
    if (!worst || !severity) return [];

    const frame = peak(worst);
    const joint = clip.jointName(worst.node);
    const what = worst.of === 'scale' ? `the scale of ${joint}` : `the bone to ${joint}`;
    const blocks = severity === 'error';
    return [
      {
        severity,
        ...(!blocks && isShared(clip, worst, limits) && { code: 'held', wholeFile: true }),
        frame,
        joint,
        value: off(worst.ratios[frame]),
        limit: limits.maxChange,
        unit: 'ratio',
        ranges: rangesWhere(clip.frames, (at) => off(worst.ratios[at]) > limits.maxChange),
        message: `${what} is ${rounded(worst.ratios[frame])} times its rest value${blocks ? ' and does not return' : ''} (limit ${rounded(limits.maxChange * 100)}% off)`,
        hint: blocks
          ? 'Remove the scale keys, or apply the armature’s scale and export again in the same units as the mesh.'
          : 'Fine if this is squash and stretch, or by design; otherwise remove the keys.',
      },
    ];
  },
});
