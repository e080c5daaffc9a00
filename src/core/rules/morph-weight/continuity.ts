import { highest } from '../../base/series.js';
import { length, rounded } from '../../base/text.js';
import { morphedMeshesOf } from '../../measure/morphs.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { skinScaleOf } from '../../measure/skin-shape.js';
import { loops } from '../../profile/assumptions.js';
import { kindOf } from '../../profile/kind.js';
import type { Fault } from '../api/fault.js';
import { BROKEN, SEEN } from '../api/fault.js';
import { type MorphJump, morphPops, morphSeams, shakeOf } from './jumps.js';
import type { Options } from './options.js';
import { locate, type Peak, showing } from './peaks.js';

// Weights that jump or shake.

export function jumpsOf(clip: SampledClip, limits: Options): MorphJump[] {
  const { maxJump, maxSeam } = limits;
  const isLoop = kindOf(clip).value === 'loop';
  return morphedMeshesOf(clip.character.model)
    .flatMap((mesh) => [...morphPops(clip, mesh, maxJump), ...(isLoop ? morphSeams(clip, mesh, maxSeam) : [])])
    .filter((own) => showing(clip, limits, own, own.size));
}

const JUMPS = {
  spike: { how: 'and straight back', hint: 'Delete the stray key on this frame.' },
  step: { how: 'at once', hint: 'Look for a missing in-between, or two takes joined here.' },
  seam: { how: 'at the wrap', hint: 'Copy the first frame’s weights onto the last.' },
};

export function jump(clip: SampledClip, _: Peak[], limits: Options): Fault | undefined {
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

export function shake(clip: SampledClip, peaks: Peak[], limits: Options): Fault | undefined {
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
