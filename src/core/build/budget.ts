import { MotionQcError } from '../base/errors.js';
import { highest } from '../base/series.js';
import { count, length } from '../base/text.js';
import type { Measured } from './results.js';
import type { Tier } from './settings.js';

const BUDGETS: [key: keyof Measured['costs'], noun: string, remedy: string][] = [
  ['triangles', 'triangles', 'Raise it, or leave out a part.'],
  ['influences', 'influences on one vertex', 'Raise it.'],
  ['textureSize', 'pixels along a texture', 'Only PNG, JPEG and WebP are scaled; export the textures as one of those.'],
  ['joints', 'joints', 'Export the body with fewer.'],
  ['morphTargets', 'morph targets', 'Name fewer in "morphs.keep".'],
  ['bytes', 'bytes', 'Turn on "meshopt", raise "tolerance", or lower "triangles" and "textureSize".'],
];

/** The first of a tier's budgets that it is over. */
export function overBudget(tier: Tier, { costs, steps, movedMillimetres }: Measured): MotionQcError | undefined {
  const over = BUDGETS.find(([key]) => costs[key] > (tier[key] ?? Infinity));
  if (over) {
    const [key, noun, remedy] = over;
    const message = `It has ${count(costs[key], noun, noun)}, and "${key}" allows ${tier[key]}.`;
    return new MotionQcError('BUDGET_NOT_MET', message, remedy);
  }
  if (movedMillimetres <= (tier.maxMovement ?? Infinity)) return undefined;
  const worst = highest(steps, (step) => step.movedMillimetres ?? 0);
  const moves = `Its surface moves by ${length(movedMillimetres / 1000)}, most of it in the step "${worst?.step}"`;
  return new MotionQcError(
    'BUDGET_NOT_MET',
    `${moves}, and "maxMovement" allows ${tier.maxMovement} mm.`,
    'Ask less of that step, or raise the limit.',
  );
}
