import { morphedMeshesOf } from '../../measure/morphs.js';
import { defineBuiltIn } from '../api/fault.js';
import { jump, jumpsOf, shake } from './continuity.js';
import { options } from './options.js';
import { peaksOf } from './peaks.js';
import { badTarget, outOfRange } from './range.js';
import { fromPercent, smoothWeights } from './repair.js';
import { piledUp, stuck } from './stuck.js';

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
      return { keys: finding.code === 'range' ? fromPercent(clip) : smoothWeights(clip, jumpsOf(clip, limits)) };
    },
  },
});
