import { highest, rangesWhere } from '../../base/series.js';
import { length, rounded } from '../../base/text.js';
import { absoluteTargetsOf } from '../../measure/morphs.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { skinScaleOf } from '../../measure/skin-shape.js';
import { bodyOf } from '../../rig/body.js';
import type { Fault } from '../api/fault.js';
import { BROKEN, SEEN } from '../api/fault.js';
import { isFacial, isOneWay } from './face.js';
import type { Options } from './options.js';
import { locate, type Peak } from './peaks.js';

// Weights and targets that take the mesh beyond its modelled shapes.

/** A mesh that is blown out of shape is measured in the wrong place by these. */
const SYMPTOMS = ['ground-penetration', 'floating', 'foot-slide'];
/** So many rigid parts make a character. */
const LEAST_JOINTS = 5;
/** FBX, Unity and 3ds Max count weights up to 100. Weights that peak in this range were left so. */
export const PERCENT = { full: 100, least: 10, most: 110 };

/** Whether a clip keys this target from 0 to 100. One stray key is no such scale. */
export function isPercent(clip: SampledClip, { mesh, weight, series }: Peak): boolean {
  const isKeyed = clip.motion.channel(mesh.node, 'weights') !== undefined;
  const isStray = series.some((own) => own > 0 && own <= 1) && series.filter((own) => own > 1).length <= clip.stride;
  return isKeyed && !isStray && weight >= PERCENT.least && weight <= PERCENT.most;
}

/** The least and the most weight that a target may have. */
function rangeOf(clip: SampledClip, { mesh, target }: Peak, { maxWeight, maxFaceWeight }: Options): [number, number] {
  if (!isFacial(clip, mesh, target)) return [-maxWeight, maxWeight];
  return [isOneWay(mesh, target) ? 1 - maxFaceWeight : -maxWeight, maxFaceWeight];
}

export function outOfRange(clip: SampledClip, peaks: Peak[], limits: Options): Fault | undefined {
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

export function badTarget(clip: SampledClip, peaks: Peak[], limits: Options): Fault | undefined {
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
