import * as z from 'zod';
import { highest, rangesWhere } from '../../base/series.js';
import { count, length, rounded } from '../../base/text.js';
import {
  absoluteTargetsOf,
  type MorphedMesh,
  morphedMeshesOf,
  siteOf,
  targetName,
  weightSeries,
} from '../../measure/morphs.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { skinScaleOf } from '../../measure/skin-shape.js';
import { loops } from '../../profile/assumptions.js';
import { kindOf } from '../../profile/kind.js';
import { bodyOf } from '../../rig/body.js';
import type { Fault, FaultSeries } from '../api/fault.js';
import { BROKEN, defineBuiltIn, SEEN } from '../api/fault.js';
import { isFacial, isOneWay, isReversedBlink, stuckIn } from './face.js';
import { type MorphJump, morphPops, morphSeams, shakeOf } from './jumps.js';
import { scaleWeights, smoothWeights } from './repair.js';

const positive = (value: number, meaning: string) => z.number().positive().default(value).describe(meaning);

const options = z.strictObject({
  maxWeight: positive(2, 'How far from 0 a weight may go, either way.'),
  maxFaceWeight: positive(
    1.25,
    'The same for a face. Its lids and mouth shapes may go as far under 0 as this is over 1.',
  ),
  blockWeight: positive(4, 'The weight that blocks, if it also passes blockDistance.'),
  maxJump: positive(0.4, 'How far a weight may jump out of line in a thirtieth of a second.'),
  maxShake: positive(0.06, 'How far a weight may move to and fro from frame to frame.'),
  maxSeam: positive(0.2, 'How far a weight may end a loop from where it starts.'),
  maxDistance: positive(0.003, 'Metres that any of these may move a vertex without being reported.'),
  blockDistance: positive(0.05, 'Metres of it at which a weight, a spike or a seam blocks.'),
  maxReach: positive(1, 'Metres that a target may move a vertex of a jointed character. More blocks.'),
});

type Options = z.output<typeof options>;

/** A mesh that is blown out of shape is measured in the wrong place by these. */
const SYMPTOMS = ['ground-penetration', 'floating', 'foot-slide'];
/** So many rigid parts make a character. */
const LEAST_JOINTS = 5;
/** FBX, Unity and 3ds Max count weights up to 100. Weights that peak in this range were left so. */
const PERCENT = { full: 100, least: 10, most: 110 };

/** One target on the frame on which its weight is furthest from 0. */
interface Peak {
  mesh: MorphedMesh;
  target: number;
  frame: number;
  weight: number;
  series: Float32Array;
}

function peaksOf(clip: SampledClip): Peak[] {
  return morphedMeshesOf(clip.character.model).flatMap((mesh) =>
    mesh.reaches.map((_, target) => {
      const series = weightSeries(clip, mesh, target);
      let frame = 0;
      for (let at = 1; at < series.length; at++) if (Math.abs(series[at]) > Math.abs(series[frame])) frame = at;
      return { mesh, target, frame, weight: series[frame], series };
    }),
  );
}

function jumpsOf(clip: SampledClip, { maxJump, maxSeam, maxDistance }: Options): MorphJump[] {
  const isLoop = kindOf(clip).value === 'loop';
  return morphedMeshesOf(clip.character.model)
    .flatMap((mesh) => [...morphPops(clip, mesh, maxJump), ...(isLoop ? morphSeams(clip, mesh, maxSeam) : [])])
    .filter(({ mesh, target, size }) => size * mesh.reaches[target] > maxDistance * skinScaleOf(clip.character));
}

/** The fields that say where, and the words that name the target. */
function locate(
  clip: SampledClip,
  { mesh, target, frame }: Pick<Peak, 'mesh' | 'target' | 'frame'>,
  ...others: number[]
) {
  const { node, position } = siteOf(clip, mesh, target, frame);
  const { name, targetNames } = mesh.part;
  const series = (): FaultSeries => ({
    title: 'Morph weight',
    lines: [target, ...others].map((own) => ({
      label: targetNames[own] || `target ${own}`,
      values: weightSeries(clip, mesh, own),
    })),
  });
  return {
    where: { frame, mesh: name, joint: clip.jointName(node), position: position.toArray() },
    series,
    subject: targetName(mesh, target),
  };
}

/** Whether a clip keys this target from 0 to 100. One stray key is no such scale. */
function isPercent(clip: SampledClip, { mesh, weight, series }: Peak): boolean {
  const isKeyed = clip.motion.channel(mesh.node, 'weights') !== undefined;
  const isStray = series.some((own) => own > 0 && own <= 1) && series.filter((own) => own > 1).length <= clip.stride;
  return isKeyed && !isStray && weight >= PERCENT.least && weight <= PERCENT.most;
}

/** The least and the most weight that a target may have. */
function rangeOf(clip: SampledClip, { mesh, target }: Peak, { maxWeight, maxFaceWeight }: Options): [number, number] {
  if (!isFacial(clip, mesh, target)) return [-maxWeight, maxWeight];
  return [isOneWay(mesh, target) ? 1 - maxFaceWeight : -maxWeight, maxFaceWeight];
}

function outOfRange(clip: SampledClip, peaks: Peak[], limits: Options): Fault | undefined {
  const scale = skinScaleOf(clip.character);
  const beyond = peaks.flatMap((peak) => {
    const { mesh, target, series } = peak;
    if (series.every((weight) => weight >= 0 && weight <= Math.min(1, limits.maxWeight))) return [];
    const [least, most] = rangeOf(clip, peak, limits);
    const excess = (frame: number): number => Math.max(series[frame] - most, least - series[frame]);
    const frame = highest(series.keys(), excess) ?? 0;
    const weight = series[frame];
    const limit = weight < 0 ? least : most;
    const distance = (Math.abs(weight) - (limit > -1 && weight < 0 ? 0 : 1)) * mesh.reaches[target];
    const isBroken = Math.abs(weight) > limits.blockWeight && distance > limits.blockDistance * scale;
    const isOut = isBroken || (excess(frame) > 0 && distance > limits.maxDistance * scale);
    return isOut ? { ...peak, frame, weight, limit, distance, isBroken, excess } : [];
  });
  const worst = highest(
    beyond.some(({ isBroken }) => isBroken) ? beyond.filter(({ isBroken }) => isBroken) : beyond,
    ({ distance }) => distance,
  );
  if (!worst) return undefined;
  const { where, series, subject } = locate(clip, worst);
  const isKeyed = clip.motion.channel(worst.mesh.node, 'weights') !== undefined;
  return {
    size: worst.isBroken ? BROKEN : SEEN,
    code: 'range',
    ...where,
    series,
    value: Math.abs(worst.weight),
    limit: Math.abs(worst.limit),
    ranges: rangesWhere(clip.frames, (frame) => worst.excess(frame) > 0),
    message: `${subject} ${isKeyed ? 'reaches' : 'rests at'} a weight of ${rounded(worst.weight)}, which moves it ${length(worst.distance)} beyond the shapes that were modelled (limit ${rounded(worst.limit)})`,
    hint: 'In glTF a weight runs from 0 to 1, the full shape. Divide percentages by 100, or mend the key.',
    fixable: isPercent(clip, worst),
    explains: worst.isBroken ? SYMPTOMS : [],
  };
}

function badTarget(clip: SampledClip, peaks: Peak[], limits: Options): Fault | undefined {
  const { character } = clip;
  const scale = skinScaleOf(character);
  const travel = ({ mesh, target, weight }: Peak): number => Math.min(Math.abs(weight), 1) * mesh.reaches[target];
  const isAbsolute = ({ mesh, target }: Peak): boolean => absoluteTargetsOf(mesh).has(target);
  // A prop that is animated by morphs alone may go anywhere.
  const isJointed = character.model.skins.length > 0 || bodyOf(character).joints.length >= LEAST_JOINTS;
  const reach = isJointed ? limits.maxReach * scale : Infinity;
  const worst = highest(
    peaks.filter((peak) => travel(peak) > reach || (travel(peak) > limits.blockDistance * scale && isAbsolute(peak))),
    travel,
  );
  if (!worst) return undefined;
  const { where, subject } = locate(clip, worst);
  const limit = isAbsolute(worst) ? limits.blockDistance * scale : reach;
  const cause = isAbsolute(worst) ? 'stores positions in place of offsets, and ' : '';
  return {
    size: BROKEN,
    code: 'target',
    ...where,
    value: travel(worst),
    limit,
    unit: 'm',
    message: `${subject} ${cause}moves a vertex by ${length(travel(worst))} (limit ${length(limit)})`,
    hint: 'Export the target again, as offsets from the mesh, in the mesh’s unit and vertex order.',
    explains: SYMPTOMS,
  };
}

const JUMPS = {
  spike: { how: 'and straight back', hint: 'Delete the stray key on this frame.' },
  step: { how: 'at once', hint: 'Look for a missing in-between, or two takes joined here.' },
  seam: { how: 'at the wrap', hint: 'Copy the first frame’s weights onto the last.' },
};

function jump(clip: SampledClip, _: Peak[], limits: Options): Fault | undefined {
  const distance = ({ mesh, target, size }: MorphJump): number => size * mesh.reaches[target];
  const jumps = jumpsOf(clip, limits);
  const broken = jumps.filter(
    (own) => own.shape !== 'step' && distance(own) > limits.blockDistance * skinScaleOf(clip.character),
  );
  const worst = highest(broken.length > 0 ? broken : jumps, distance);
  if (!worst) return undefined;
  const { shape, size, beside } = worst;
  const { where, series, subject } = locate(clip, worst);
  const limit = shape === 'seam' ? limits.maxSeam : limits.maxJump;
  return {
    size: broken.length > 0 ? BROKEN : SEEN,
    assumes: shape === 'seam' ? [loops(clip)] : [],
    code: shape,
    ...where,
    series,
    value: size,
    limit,
    message: `${subject} jumps by ${rounded(size)} (${length(distance(worst))}) ${JUMPS[shape].how}, where it moves ${rounded(beside)} a frame (limit ${limit})`,
    hint: JUMPS[shape].hint,
    fixable: shape !== 'step',
  };
}

/** Whether a change of this much weight moves a target visibly. */
const showing = (
  clip: SampledClip,
  { maxDistance }: Options,
  { mesh, target }: Pick<Peak, 'mesh' | 'target'>,
  weight = 1,
): boolean => weight * mesh.reaches[target] > maxDistance * skinScaleOf(clip.character);

function shake(clip: SampledClip, peaks: Peak[], limits: Options): Fault | undefined {
  const shaken = peaks
    .map((peak) => ({ ...peak, step: shakeOf(peak.series) }))
    // A shake shows from less than a shift does.
    .filter((own) => own.step > limits.maxShake && showing(clip, limits, own, 3 * own.step));
  const worst = highest(shaken, ({ mesh, target, step }) => step * mesh.reaches[target]);
  if (!worst) return undefined;
  const { where, series, subject } = locate(clip, worst);
  return {
    size: SEEN,
    code: 'shake',
    ...where,
    series,
    value: worst.step,
    limit: limits.maxShake,
    message: `${subject} shakes, by ${rounded(worst.step)} a frame (limit ${limits.maxShake})`,
    hint: 'Filter the captured weights, unless it is meant to tremble.',
  };
}

function stuck(clip: SampledClip, peaks: Peak[], limits: Options): Fault | undefined {
  const pairs = morphedMeshesOf(clip.character.model).flatMap((mesh) => stuckIn(clip, mesh));
  const worst = highest(
    pairs.filter((own) => showing(clip, limits, own)),
    ({ times }) => times,
  );
  if (worst) {
    const { mesh, target, twin, frame, times } = worst;
    const { where, series, subject } = locate(clip, worst, twin);
    return {
      size: SEEN,
      code: 'stuck',
      ...where,
      series,
      message: `${subject} stays at ${rounded(weightSeries(clip, mesh, target)[frame])} while ${mesh.part.targetNames[twin]} comes and goes ${times === 1 ? 'once' : count(times, 'time')}`,
      hint: 'Unless only one side is meant to move, look for a curve that was lost, or mapped to another name.',
    };
  }
  const shut = peaks.find(
    (peak) => showing(clip, limits, peak) && isReversedBlink(clip, peak.mesh, peak.target, peak.series),
  );
  if (!shut) return undefined;
  const { where, series, subject } = locate(clip, shut);
  return {
    size: SEEN,
    code: 'stuck',
    ...where,
    series,
    message: `${subject} keeps the eye shut, and opens it only for as long as a blink`,
    hint: 'Unless the eye is meant to be shut, the curve is upside down: a weight of 1 is the closed lid.',
  };
}

/** With fewer targets, all may be meant at once. */
const LEAST_PILED = 3;

function piledUp(clip: SampledClip, peaks: Peak[], limits: Options): Fault | undefined {
  const piles = morphedMeshesOf(clip.character.model)
    .map((mesh) => peaks.filter((peak) => peak.mesh === mesh && showing(clip, limits, peak)))
    .filter((own) => own.length >= LEAST_PILED && own.every(({ series }) => series.every((weight) => weight === 1)));
  const worst = highest(piles.flat(), ({ mesh, target }) => mesh.reaches[target]);
  if (!worst) return undefined;
  return {
    size: SEEN,
    wholeFile: true,
    code: 'all-on',
    ...locate(clip, worst).where,
    message: `every morph target of ${worst.mesh.part.name} stays at full weight, so their shapes pile up`,
    hint: 'Unless the game sets them, put the shape keys’ values back to 0 before export.',
  };
}

export default defineBuiltIn({
  id: 'morph-weight',
  summary: 'A morph target is driven out of range, pops, or is itself broken.',
  reports:
    'A weight far outside 0 to 1, or on a face a little; a spike, a step, a shake or a loop’s seam in a weight, other than a blink, a mouth shape or a switch; one of a left and right pair that is stuck; all targets on at once; a target that stores positions, or throws vertices far away.',
  blocks: 'A broken target, and a weight, spike or seam that moves the mesh far.',
  options,
  check({ sampled: clip, options: limits }) {
    // Nothing is left unjudged in a file that has no morphs at all.
    if (morphedMeshesOf(clip.character.model).length === 0) {
      const isKeyed = clip.motion.channels.some(({ path }) => path === 'weights');
      return isKeyed && clip.character.model.parts.length === 0 ? { skipped: 'the file has no mesh' } : [];
    }
    const peaks = peaksOf(clip);
    return [outOfRange, badTarget, jump, stuck, shake, piledUp].flatMap((check) => check(clip, peaks, limits) ?? []);
  },
  repair: {
    name: 'morph-weights',
    stage: 'glitches',
    alsoMends: ['ground-penetration'],
    apply({ sampled: clip, finding, options: limits }) {
      if (finding.code !== 'range') return { keys: smoothWeights(clip, jumpsOf(clip, limits)) };
      const peaks = peaksOf(clip);
      const inPercent = new Set(peaks.filter((peak) => isPercent(clip, peak)).map(({ mesh }) => mesh));
      let keys = clip.motion.clip;
      for (const mesh of inPercent) {
        // The mesh's other targets are on that scale too, unless they stay within the usual one.
        const targets = peaks
          .filter((peak) => peak.mesh === mesh && Math.abs(peak.weight) > 1)
          .map(({ target }) => target);
        keys = scaleWeights(keys, mesh.node, targets, 1 / PERCENT.full);
      }
      return { keys };
    },
  },
});
