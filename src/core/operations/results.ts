import * as z from 'zod';
import type { ErrorRecord } from '../base/errors.js';
import { comparisonSchema } from '../gate/comparison.js';
import type { FileReport, Finding, Notice, Report, SetReport } from '../gate/report.js';
import type { Quality, SourceOutcome } from '../retarget/outcome.js';
import type { Omission } from './account/omission.js';

// What the commands return. These types are public, so they import none of the engine's.

export interface Progress {
  done: number;
  total: number;
  path?: string;
}

export interface RepairOutcome {
  repair: string;
  /** The finding that it was meant for, before and after. */
  before?: Finding;
  after?: Finding;
  /** For the repairs that are asked for: a speed in metres a second, before and after. */
  speeds?: { of: 'travel' | 'sliding'; before: number; after: number };
  /** The furthest that any joint moved, in metres. */
  moved: number;
  /** Why the repair was dropped: a finding that got worse, or one with the code "excessive" if it changed too much. */
  droppedFor?: Finding;
  /** Warnings that came in exchange for an error. */
  sideEffects: Finding[];
}

export interface FixResult {
  verdict: Report['verdict'];
  input: string;
  /** Absent after a dry run. */
  output?: string;
  clips: { name: string; outcomes: RepairOutcome[] }[];
  /** What the input holds and the result does not. */
  leftOut: Omission[];
  /** The gate's report on the result. */
  report: FileReport;
  /** The config's state sets that take in the file, judged with the result in its place. */
  sets?: SetReport[];
}

export const diffSchema = z
  .object({ schemaVersion: z.literal(1), before: z.string(), after: z.string(), ...comparisonSchema.shape })
  .meta({ title: 'motionqc diff' });

/** The content of diff.json. */
export type Diff = z.infer<typeof diffSchema>;

export interface DiffResult extends Diff {
  /** Why there are no sheets, if some were wanted. */
  notices: Notice[];
}

export interface PackResult {
  verdict: Report['verdict'];
  output: string;
  /** The output's size. */
  bytes: number;
  /** For each source, the clips that it gave and what is worth knowing about them. */
  sources: { path: string; clips: string[]; notes: string[]; warnings: string[] }[];
  /** What the inputs hold and the output does not. Each source's notes and warnings say the same in words. */
  leftOut: Omission[];
  /** Validator errors that runtimes do not tolerate. */
  errors: string[];
}

export interface RetargetResult {
  verdict: Report['verdict'];
  target: string;
  /** The least quality that was asked for. */
  minQuality: Quality;
  sources: SourceOutcome[];
  /** What the sources and the target hold and the output does not. */
  leftOut: Omission[];
  /** Absent when a mapping was refused, and nothing was written. */
  output?: {
    path: string;
    /** Holds retarget.json and the sheets. */
    folder: string;
    /** The gate's report on the result, without the target's own clips. */
    report: FileReport;
    /** Names of the target's own clips, which follow the new ones. */
    kept: string[];
  };
  /** Why there are no sheets, if some were wanted. */
  notices: Notice[];
}

export interface Measurements {
  schemaVersion: 1;
  path: string;
  /** Each series has a value for every frame, or null where it is not a number. */
  clips: { name: string; fps: number; frames: number; series: Record<string, (number | null)[]> }[];
}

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

/** A rule as it is configured for files that no override matches. */
export interface RuleDescription {
  id: string;
  summary: string;
  scope: 'clip' | 'file' | 'set';
  reports: string;
  blocks: string;
  severity: string;
  options: { name: string; value: unknown; description: string }[];
  /** The names of its repairs. */
  repairs: string[];
}
