import * as z from 'zod';
import type { ErrorRecord } from '../../base/errors.js';

export const receiptSchema = z
  .object({
    version: z.literal(1),
    tool: z.object({ name: z.string(), version: z.string() }),
    source: z.object({
      name: z.string(),
      sha256: z.string(),
      resources: z
        .array(z.tuple([z.string(), z.string().nullable()]))
        .describe('Files that it names, with null for those not found.'),
    }),
    settings: z.object({ sha256: z.string(), values: z.record(z.string(), z.unknown()) }),
    output: z.object({ sha256: z.string(), bytes: z.int() }),
    errorMillimetres: z.number().describe('The worst world-space error that key reduction left.'),
    warnings: z.array(z.object({ code: z.string(), message: z.string() })),
  })
  .meta({ title: 'motionqc conversion receipt' });

export type Receipt = z.infer<typeof receiptSchema>;

export type ConversionStatus =
  { status: 'not converted' } | { status: 'current'; receipt: Receipt } | { status: 'stale'; reason: string };

export type ConvertResult = { source: string; output: string } & (
  | ConversionStatus
  | { status: 'converted'; receipt: Receipt; counts: { clips: number; keysBefore: number; keysAfter: number } }
  | { status: 'failed'; error: ErrorRecord }
);
