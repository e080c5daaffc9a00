import * as z from 'zod';
import { highest, rangesWhere } from '../../base/series.js';
import { length, rounded } from '../../base/text.js';
import { absoluteTargetsOf, type MorphedMesh, morphedMeshesOf, siteOf, weightSeries } from '../../measure/morphs.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { skinScaleOf } from '../../measure/skin-shape.js';
import { loops } from '../../profile/assumptions.js';
import { kindOf } from '../../profile/kind.js';
import { bodyOf } from '../../rig/body.js';
import type { Fault } from '../api/fault.js';
import { BROKEN, defineBuiltIn, SEEN } from '../api/fault.js';
import { type MorphJump, morphPops, morphSeams } from './jumps.js';
import { scaleWeights, smoothWeights } from './repair.js';

const positive = (value: number, meaning: string) => z.number().positive().default(value).describe(meaning);

const options = z.strictObject({
  maxWeight: positive(2, 'How far from 0 a weight may go, either way.'),
  blockWeight: positive(4, 'The weight that blocks, if it also passes blockDistance.'),
  maxJump: positive(0.4, 'How far a weight may jump out of line in a thirtieth of a second.'),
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
function locate(clip: SampledClip, { mesh, target, frame }: Pick<Peak, 'mesh' | 'target' | 'frame'>) {
  const { node, position } = siteOf(clip, mesh, target, frame);
  const { name, targetNames } = mesh.part;
  return {
    where: { frame, mesh: name, joint: clip.jointName(node), position: position.toArray() },
    subject: `morph target ${targetNames[target] || target} of ${name}`,
  };
}

/** Whether a clip keys this target from 0 to 100. One stray key is no such scale. */
function isPercent(clip: SampledClip, { mesh, weight, series }: Peak): boolean {
  const isKeyed = clip.motion.channel(mesh.node, 'weights') !== undefined;
  const isStray = series.some((own) => own > 0 && own <= 1) && series.filter((own) => own > 1).length <= clip.stride;
  return isKeyed && !isStray && weight >= PERCENT.least && weight <= PERCENT.most;
}

function outOfRange(clip: SampledClip, peaks: Peak[], limits: Options): Fault | undefined {
  const scale = skinScaleOf(clip.character);
  const overshoot = ({ mesh, target, weight }: Peak): number => (Math.abs(weight) - 1) * mesh.reaches[target];
  const beyond = (weight: number, distance: number): Peak[] =>
    peaks.filter((peak) => Math.abs(peak.weight) > weight && overshoot(peak) > distance * scale);
  const broken = highest(beyond(limits.blockWeight, limits.blockDistance), overshoot);
  const worst = broken ?? highest(beyond(limits.maxWeight, limits.maxDistance), overshoot);
  if (!worst) return undefined;
  const { where, subject } = locate(clip, worst);
  const isKeyed = clip.motion.channel(worst.mesh.node, 'weights') !== undefined;
  return {
    size: broken ? BROKEN : SEEN,
    code: 'range',
    ...where,
    value: Math.abs(worst.weight),
    limit: limits.maxWeight,
    ranges: rangesWhere(clip.frames, (frame) => Math.abs(worst.series[frame]) > limits.maxWeight),
    message: `${subject} ${isKeyed ? 'reaches' : 'rests at'} a weight of ${rounded(worst.weight)}, which moves it ${length(overshoot(worst))} beyond its full shape (limit ${limits.maxWeight})`,
    hint: 'In glTF a weight of 1 is the full shape. Divide percentages by 100, or mend the key.',
    fixable: isPercent(clip, worst),
    explains: SYMPTOMS,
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

function jump(clip: SampledClip, limits: Options): Fault | undefined {
  const distance = ({ mesh, target, size }: MorphJump): number => size * mesh.reaches[target];
  const jumps = jumpsOf(clip, limits);
  const broken = jumps.filter(
    (own) => own.shape !== 'step' && distance(own) > limits.blockDistance * skinScaleOf(clip.character),
  );
  const worst = highest(broken.length > 0 ? broken : jumps, distance);
  if (!worst) return undefined;
  const { shape, size, beside } = worst;
  const { where, subject } = locate(clip, worst);
  const limit = shape === 'seam' ? limits.maxSeam : limits.maxJump;
  return {
    size: broken.length > 0 ? BROKEN : SEEN,
    assumes: shape === 'seam' ? [loops(clip)] : [],
    code: shape,
    ...where,
    value: size,
    limit,
    message: `${subject} jumps by ${rounded(size)} (${length(distance(worst))}) ${JUMPS[shape].how}, where it moves ${rounded(beside)} a frame (limit ${limit})`,
    hint: JUMPS[shape].hint,
    fixable: shape !== 'step',
  };
}

export default defineBuiltIn({
  id: 'morph-weight',
  summary: 'A morph target is driven out of range, pops, or is itself broken.',
  reports:
    'A weight far outside 0 to 1; a spike, a step or a loop’s seam in a weight, other than a blink, a mouth shape or a switch; a target that stores positions, or throws vertices far away.',
  blocks: 'A broken target, and a weight, spike or seam that moves the mesh far.',
  options,
  check({ sampled: clip, options: limits }) {
    // Nothing is left unjudged in a file that has no morphs at all.
    if (morphedMeshesOf(clip.character.model).length === 0) {
      const isKeyed = clip.motion.channels.some(({ path }) => path === 'weights');
      return isKeyed && clip.character.model.parts.length === 0 ? { skipped: 'the file has no mesh' } : [];
    }
    const peaks = peaksOf(clip);
    const found = [outOfRange(clip, peaks, limits), badTarget(clip, peaks, limits), jump(clip, limits)];
    return found.filter((finding) => finding !== undefined);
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
