import { highest } from '../../base/series.js';
import { count, rounded } from '../../base/text.js';
import { morphedMeshesOf, weightSeries } from '../../measure/morphs.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import type { Fault } from '../api/fault.js';
import { SEEN } from '../api/fault.js';
import { isReversedBlink, stuckIn } from './face.js';
import type { Options } from './options.js';
import { locate, type Peak, showing } from './peaks.js';

// Weights that stay where they should not.

export function stuck(clip: SampledClip, peaks: Peak[], limits: Options): Fault | undefined {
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

export function piledUp(clip: SampledClip, peaks: Peak[], limits: Options): Fault | undefined {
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
