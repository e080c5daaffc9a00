// The keys of a recipe that the steps take. The main thread loads this file, so it imports none of the engine.

import * as z from 'zod';

export const path = z.string().min(1);
const colour = z.string().regex(/^#([\da-fA-F]{3}){1,2}$/, 'expected a colour such as "#aa3311"');
const most = (what: string): z.ZodOptional<z.ZodInt> => z.int().positive().optional().describe(what);

export const partSchema = z.strictObject({
  file: path.describe('A model file, or a glob of them.'),
  attach: z.string().optional().describe('The joint that the part follows, where it has no joint of the body’s.'),
  space: z
    .enum(['joint', 'body'])
    .optional()
    .describe(
      'Whether a rigid part’s origin is that joint or the body’s own origin. Default: whichever leaves it nearer to the joint.',
    ),
  tint: colour.optional().describe('Multiplies the part’s colours.'),
  color: colour.optional().describe('One opaque colour in place of the part’s texture, as for hair cards.'),
});

export const morphsSchema = z.strictObject({
  bake: z
    .record(z.string(), z.number())
    .optional()
    .describe('Morph targets to add into the mesh, each with its weight.'),
  keep: z
    .array(z.string().min(1))
    .optional()
    .describe('Globs of the names of the morph targets that stay. Default: none.'),
});

export const keySettings = {
  out: path.describe('The GLB to write.'),
  tolerance: z
    .number()
    .nonnegative()
    .optional()
    .describe('Millimetres of error to spend on dropping keys. Default: 0, or 1 in a tier that gives up triangles.'),
  meshopt: z.boolean().optional().describe('Round the numbers, and compress them with EXT_meshopt_compression.'),
};

export const tierSchema = z.strictObject({
  ...keySettings,
  triangles: most('Triangles, summed over the body and all parts.'),
  influences: most('Joints that one vertex follows.'),
  textureSize: most('Pixels along a texture’s longest side.'),
  textureFormat: z
    .enum(['png', 'jpeg', 'webp'])
    .optional()
    .describe('Default: each texture keeps its own. One with transparency never becomes JPEG.'),
  bytes: z.int().nonnegative().optional().describe('The tier fails with more bytes than this.'),
  joints: z.int().nonnegative().optional().describe('The tier fails with more joints than this.'),
  morphTargets: z.int().nonnegative().optional().describe('The tier fails with more morph targets than this.'),
  maxMovement: z
    .number()
    .nonnegative()
    .optional()
    .describe('The tier fails if its steps move the surface by more millimetres than this.'),
});

export type PartEntry = z.infer<typeof partSchema>;
export type MorphSettings = z.infer<typeof morphsSchema>;
export type Tier = z.infer<typeof tierSchema>;
