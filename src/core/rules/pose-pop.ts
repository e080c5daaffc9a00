import * as z from 'zod';
import { highest, rangesOf } from '../base/series.js';
import { amount } from '../base/text.js';
import { smoothSpikes } from '../edit/glitches.js';
import { nameOf } from '../infer/clip-name.js';
import { type Pop, popsOf, wholeGlitches } from '../infer/pops.js';
import { isMajor } from '../infer/significance.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { defineRule } from './api/define.js';
import { blocksIf } from './api/finding.js';

const options = z.strictObject({
  maxDegrees: z.number().positive().default(25).describe('Degrees that a joint may turn out of line.'),
  maxDistance: z.number().positive().default(0.08).describe('Metres that a joint may move out of line.'),
  blockDegrees: z.number().positive().default(50).describe('The one-frame turn that blocks.'),
  blockDistance: z
    .number()
    .positive()
    .default(0.15)
    .describe('The one-frame move that blocks; a lasting teleport blocks at twice this.'),
});

type Options = z.output<typeof options>;

/** The limits for one pop, in signal units. */
function limitsFor(
  { signal }: Pop,
  { maxDegrees, maxDistance, blockDegrees, blockDistance }: Options,
): { report: number; block: number } {
  return signal.isRotation
    ? { report: maxDegrees, block: blockDegrees }
    : { report: maxDistance * 100, block: blockDistance * 100 };
}

/** The pops that stand out from the motion around them. */
function clearPops(clip: SampledClip, limits: Options): Pop[] {
  return popsOf(clip).filter((pop) => {
    const { report, block } = limitsFor(pop, limits);
    // Even the fastest acting does not go this far and back.
    const contrast = pop.shape === 'step' ? 4 : pop.size > 2 * block ? 1.5 : 2.5;
    return pop.size > report * (isMajor(pop.signal) ? 1 : 3) && pop.size > contrast * pop.beside;
  });
}

export default defineRule({
  id: 'pose-pop',
  summary: 'A joint or the root jumps out of line with its neighbouring frames.',
  reports: 'A spike or step in a joint’s rotation or position, several times larger than the motion beside it.',
  blocks: 'A one-frame glitch, or a teleport of the root.',
  options,
  check({ sampled: clip, options: limits }) {
    const pops = clearPops(clip, limits);
    const isBroken = (pop: Pop): boolean => {
      const { block } = limitsFor(pop, limits);
      if (pop.shape === 'spike') return isMajor(pop.signal) && pop.size > block;
      // Snapping between held poses is a style; the root doing it once is not.
      const alone = pops.filter(({ signal }) => signal === pop.signal).length <= 2;
      // A move that takes two thirtieths of a second is a lunge at any frame rate.
      const sudden = pop.between[1] - pop.between[0] < 2 * clip.stride;
      return (
        pop.signal.isRoot &&
        !pop.signal.isRotation &&
        pop.size > 2 * block &&
        alone &&
        sudden &&
        !nameOf(clip).vanishing
      );
    };
    const broken = pops.filter(isBroken);
    const pop = highest(
      broken.length > 0 ? broken : pops,
      (candidate) => candidate.size / limitsFor(candidate, limits).report,
    );
    if (!pop) return [];

    const { signal, shape, frame } = pop;
    const joint = clip.jointName(signal.node);
    const [size, beside, limit] = [pop.size, pop.beside, limitsFor(pop, limits).report].map((value) =>
      signal.express(value),
    );
    return [
      {
        severity: blocksIf(broken.length > 0),
        frame,
        joint,
        ...size,
        limit: limit.value,
        ranges: rangesOf(pops.map((other) => other.frame)),
        message: `${joint} jumps ${amount(size)} ${shape === 'spike' ? 'and straight back' : 'at once'}, where it moves ${amount(beside)} a frame (limit ${amount(limit)})`,
        hint:
          shape === 'spike'
            ? 'Delete the stray key on this frame.'
            : 'Look for a missing in-between, a stepped key, or two takes joined here.',
        fixable: shape === 'spike' && broken.length > 0,
      },
    ];
  },
  repair: {
    name: 'spikes',
    stage: 'glitches',
    alsoMends: ['quaternion-flip', 'heading-jump'],
    apply({ sampled: clip, finding: { severity, value = 0 }, options: limits }) {
      // A spike that only warns may be a deliberate flick, so it is left to the animator.
      if (severity !== 'error') return undefined;
      const spikes = clearPops(clip, limits).filter(
        ({ shape, signal, size, beside }) =>
          shape === 'spike' && isMajor(signal) && (size > 4 * beside || signal.express(size).value >= 0.9 * value),
      );
      return { keys: smoothSpikes(clip, wholeGlitches(clip, spikes)) };
    },
  },
});
