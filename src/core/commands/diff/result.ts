import * as z from 'zod';
import { comparisonSchema } from '../../compare/comparison.js';
import type { Notice } from '../../gate/report.js';

export const diffSchema = z
  .object({ schemaVersion: z.literal(1), before: z.string(), after: z.string(), ...comparisonSchema.shape })
  .meta({ title: 'motionqc diff' });

/** The content of diff.json. */
export type Diff = z.infer<typeof diffSchema>;

export interface DiffResult extends Diff {
  /** Why there are no sheets, if some were wanted. */
  notices: Notice[];
}
