// What `build` returns and stores. These types are public, so they import none of the engine's.

import * as z from 'zod';
import type { ErrorRecord } from '../base/errors.js';
import type { Notice, Report } from '../gate/report.js';

const remarks = z.object({
  key: z.string().describe('The place in the recipe, such as "parts.0".'),
  path: z.string().optional().describe('The file, from the recipe’s folder.'),
  clips: z.array(z.string()).optional().describe('The names that its clips have in the result.'),
  notes: z.array(z.string()),
  warnings: z.array(z.string()),
});

/** What was done with one input, and what is worth knowing about it. */
export type Remarks = z.infer<typeof remarks>;

const step = z.object({
  step: z.enum(['morphs', 'weld', 'triangles', 'influences', 'textures', 'keys', 'meshopt']),
  bytesSaved: z.int().describe('By this step alone. Below 0 if the file grew.'),
  movedMillimetres: z.number().optional().describe('The furthest that it moved the deformed surface, over all clips.'),
  meanMillimetres: z.number().optional().describe('The mean of the same distances.'),
});

export type Step = z.infer<typeof step>;

const costs = z.object({
  triangles: z.int(),
  joints: z.int(),
  influences: z.int(),
  morphTargets: z.int(),
  textureSize: z.int(),
  bytes: z.int(),
});

const measured = z.object({
  costs,
  steps: z.array(step),
  movedMillimetres: z.number().describe('The furthest that all of the steps together moved the deformed surface.'),
});

export type Measured = z.infer<typeof measured>;

export const buildReceiptSchema = z
  .object({
    version: z.literal(1),
    kind: z.literal('build'),
    tool: z.object({ name: z.string(), version: z.string() }),
    sources: z.array(
      z.object({
        path: z.string().describe('From the recipe’s folder.'),
        sha256: z.string(),
        resources: z
          .array(z.tuple([z.string(), z.string().nullable()]))
          .describe('Files that it names, with null for those not found.'),
      }),
    ),
    settings: z.object({
      sha256: z.string().describe('Covers the values, the sources, and the config’s settings for them.'),
      values: z.record(z.string(), z.unknown()).describe('The recipe, with this output’s own tier only.'),
    }),
    output: z.object({ sha256: z.string(), bytes: z.int() }),
    inputs: z.array(remarks),
    ...measured.shape,
  })
  .meta({ title: 'motionqc build receipt' });

export type BuildReceipt = z.infer<typeof buildReceiptSchema>;

export interface BuiltOutput extends Partial<Measured> {
  /** The tier's, or "clips" for the file of clips. */
  name: string;
  /** From the working folder. */
  output: string;
  verdict: Report['verdict'];
  /** "current" if the file already held these bytes, and "not written" if any output of the build failed. */
  status: 'written' | 'current' | 'not written';
  /** Why it could not meet its budget. */
  error?: ErrorRecord;
}

export interface BuildResult {
  verdict: Report['verdict'];
  /** For the body, each part, the morph targets and each file of clips. */
  inputs: Remarks[];
  tiers: BuiltOutput[];
  /** With `clipsOut`, the file of clips. */
  clipFile?: BuiltOutput;
  /** The gate's report on the outputs. Absent if nothing had changed since they passed. */
  report?: Report;
  /** Holds that report and the sheets. */
  folder: string;
  notices: Notice[];
}
