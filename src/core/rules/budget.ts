import * as z from 'zod';
import { listed } from '../base/text.js';
import { type Costs, costsOf } from '../measure/costs.js';
import type { Fault } from './api/fault.js';
import { BROKEN, defineBuiltIn, inapplicable } from './api/fault.js';

const most = (what: string): z.ZodOptional<z.ZodNumber> => z.number().nonnegative().optional().describe(what);

export const budgetSchema = z.strictObject({
  triangles: most('Triangles, summed over parts.'),
  joints: most('Joints.'),
  influences: most('Joints that one vertex follows.'),
  morphTargets: most('Morph targets, summed over meshes.'),
  textureSize: most('Pixels along a texture’s longest side.'),
  bytes: most('Bytes of the file.'),
});

const WORDING: Record<keyof Costs, [what: string, remedy: string]> = {
  triangles: ['triangles', 'Decimate the largest parts, or remove hidden ones.'],
  joints: ['joints', 'Export only the deforming joints.'],
  influences: ['influences on one vertex', 'Limit the weights per vertex before exporting.'],
  morphTargets: ['morph targets', 'Remove the shapes that the game does not drive.'],
  textureSize: ['pixels along its largest texture', 'Scale the texture down.'],
  bytes: ['bytes', 'See where they go with "motionqc inspect"; "motionqc convert --reduce 1 --meshopt" shrinks clips.'],
};

export default defineBuiltIn({
  id: 'budget',
  scope: 'file',
  summary: 'The character costs more than its budget.',
  reports: 'Triangles, joints, influences, morph targets, texture size and bytes, against declared budgets.',
  blocks: 'Any declared budget that is exceeded.',
  options: budgetSchema,
  check({
    file: {
      opened: { model, asset },
    },
    options,
  }) {
    const limits = Object.entries(options).filter((entry): entry is [keyof Costs, number] => entry[1] !== undefined);
    if (limits.length === 0) return inapplicable('no budget was declared');
    const costs = costsOf(model, asset.document, asset.size);
    const largest = model.parts
      .toSorted((a, b) => b.triangles - a.triangles)
      .map(({ name, triangles }) => `${name} ${triangles}`);
    return limits
      .filter(([cost, limit]) => costs[cost] > limit)
      .map(
        ([cost, limit]): Fault => ({
          size: BROKEN,
          code: cost,
          value: costs[cost],
          limit,
          unit: cost,
          message: `the character has ${costs[cost]} ${WORDING[cost][0]}, over its budget of ${limit}${cost === 'triangles' ? ` (${listed(largest, 4)})` : ''}`,
          hint: WORDING[cost][1],
        }),
      );
  },
});
