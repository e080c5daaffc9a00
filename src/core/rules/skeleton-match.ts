import * as z from 'zod';
import { highest } from '../base/series.js';
import { listed } from '../base/text.js';
import { compareSkeletons } from '../rig/compare.js';
import { skeletonsOf } from '../rig/skeleton.js';
import { defineRule } from './api/define.js';

const KINDS = ['missing', 'extra', 'renamed', 're-parented', 're-posed'] as const;

export default defineRule({
  id: 'skeleton-match',
  scope: 'file',
  summary: 'The skeleton is not the reference skeleton.',
  reports: 'Each missing, extra, renamed, re-parented or re-posed joint, against --skeleton.',
  blocks: 'Any mismatch.',
  options: z.strictObject({
    tolerance: z
      .number()
      .nonnegative()
      .default(1e-5)
      .describe('The difference allowed in each number of a joint’s pose.'),
  }),
  check({ file: { opened: file }, options }) {
    if (!file.reference) return { skipped: 'no reference skeleton was given' };
    const [reference] = skeletonsOf(file.reference.model);
    const hint = `Export from the rig of ${file.reference.path}, or move the clip onto it with "motionqc retarget".`;
    const comparisons = skeletonsOf(file.model).map((skeleton) =>
      compareSkeletons(skeleton, reference, options.tolerance),
    );
    const differences = highest(comparisons, ({ length }) => -length);
    if (!differences) return [{ severity: 'error', message: 'the file has no skeleton', hint }];
    if (differences.length === 0) return [];

    const groups = KINDS.map((kind) => ({
      kind,
      found: differences.filter((difference) => difference.kind === kind),
    })).filter(({ found }) => found.length > 0);
    // A changed name or parent is what breaks binding, so all of those are named; re-posed joints come by the dozen.
    const message = groups
      .map(
        ({ kind, found }) =>
          `${found.length} ${kind}: ${listed(
            found.map(({ detail }) => detail),
            kind === 're-posed' ? 20 : 200,
          )}`,
      )
      .join('; ');
    return [
      {
        severity: 'error',
        joint: groups[0].found[0].joint,
        value: differences.length,
        limit: 0,
        unit: 'joints',
        message,
        hint,
      },
    ];
  },
});
