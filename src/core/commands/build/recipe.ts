// The recipe of `build`. The main thread loads this file, so it imports none of the engine.

import * as z from 'zod';
import { MotionQcError } from '../../base/errors.js';
import { parseWith, readJsonFile } from '../../base/json.js';
import type { Platform } from '../../base/platform.js';
import { inRecipeTerms, recipeFault } from '../../build/recipe-fault.js';
import {
  keySettings,
  morphsSchema,
  type PartEntry,
  partSchema,
  path,
  type Tier,
  tierSchema,
} from '../../build/settings.js';
import { QUALITIES } from '../../retarget/outcome.js';
import { clipEditsSchema } from '../edit/options.js';
import { planEdits } from '../edit/plan.js';
import { retargetingSchema } from '../retarget/options.js';

const clipSchema = z.strictObject({
  from: path.describe('A file, a folder or a glob.'),
  name: z.string().min(1).optional().describe('The clip’s name in the result, where the entry gives one clip.'),
  ...clipEditsSchema.shape,
  skipAdditive: z.boolean().optional().describe('Leave out the clips that are additive.'),
  retarget: z.boolean().optional().describe('Retarget always, or never. Default: where the skeleton does not fit.'),
  minQuality: z.enum(QUALITIES).optional().describe('A poorer mapping of the joints is refused. Default: good.'),
  ...retargetingSchema.shape,
  external: z
    .boolean()
    .optional()
    .describe('The game loads these clips from their own file. Each tier is judged with them, and does not hold them.'),
});

const clipsOutSchema = z.strictObject(keySettings);

/** The recipe's schema, in which a path may stand for an entry that has no other key. */
function recipeWith<Part extends z.ZodType, Clips extends z.ZodType, Out extends z.ZodType>(
  part: Part,
  clips: Clips,
  out: Out,
) {
  return z
    .strictObject({
      $schema: z.string().optional(),
      version: z.literal(1).optional().describe('The version of this format.'),
      body: path.describe('The model whose skeleton and skin the character has. Paths start from the recipe’s folder.'),
      parts: z.array(part).optional().describe('Models to join to the body.'),
      morphs: morphsSchema.optional().describe('Without it, every morph target stays.'),
      clips: z.array(clips).optional().describe('Default: the body’s own.'),
      clipsOut: out.optional().describe('A file for the clips, which the tiers then do not hold.'),
      extras: z.boolean().optional().describe('Write loop, speed and footsteps into each animation’s extras.'),
      tiers: z.record(z.string(), tierSchema).describe('The characters to write, by name.'),
    })
    .meta({ title: 'motionqc build recipe' });
}

/** For editors. */
export const recipeSchema = recipeWith(
  z.union([path, partSchema]),
  z.union([path, clipSchema]),
  z.union([path, clipsOutSchema]),
);
const longhandSchema = recipeWith(partSchema, clipSchema, clipsOutSchema);

export type WrittenRecipe = z.infer<typeof recipeSchema>;
export type ClipEntry = z.infer<typeof clipSchema>;

/** A recipe with every entry written out. */
export interface Recipe extends Omit<z.infer<typeof longhandSchema>, 'parts' | 'clipsOut'> {
  parts?: PartEntry[];
  clipsOut?: Tier;
}

/** Entries are written out before they are validated, since a fault inside a union cannot be named by its key. */
function longhand(recipe: unknown): unknown {
  if (typeof recipe !== 'object' || recipe === null || Array.isArray(recipe)) return recipe;
  const entry = (key: string) => (value: unknown) => (typeof value === 'string' ? { [key]: value } : value);
  const entries = (value: unknown, key: string): unknown => (Array.isArray(value) ? value.map(entry(key)) : value);
  const { parts, clips, clipsOut } = Object(recipe);
  return { ...recipe, parts: entries(parts, 'file'), clips: entries(clips, 'from'), clipsOut: entry('out')(clipsOut) };
}

function parseRecipe(platform: Platform, file: string): Recipe {
  try {
    return parseWith(longhandSchema, longhand(readJsonFile(platform, file)), file);
  } catch (error) {
    throw error instanceof MotionQcError ? new MotionQcError('RECIPE_INVALID', error.message, error.hint) : error;
  }
}

export function readRecipe(platform: Platform, file: string): Recipe {
  const recipe = parseRecipe(platform, file);
  if (Object.keys(recipe.tiers).length === 0)
    throw recipeFault('tiers', 'there is none.', 'Add one, such as "hero": { "out": "dist/hero.glb" }.');
  for (const [at, entry] of (recipe.clips ?? []).entries()) {
    const key = `clips.${at}`;
    try {
      planEdits(entry);
    } catch (error) {
      throw error instanceof MotionQcError
        ? recipeFault(key, inRecipeTerms(error.message), inRecipeTerms(error.hint))
        : error;
    }
    const changing = Object.keys(entry).find((own) => !['from', 'keep', 'skipAdditive', 'external'].includes(own));
    if (entry.external && changing)
      throw recipeFault(
        `${key}.${changing}`,
        'external clips are played as they are stored.',
        `Remove "${changing}" or "external".`,
      );
  }
  return recipe;
}
