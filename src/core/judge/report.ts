import * as z from 'zod';
import { comparisonSchema } from './comparison.js';

// The one definition of report.json. Its types and reports/report.schema.json are both made from it.

const verdict = z.enum(['pass', 'fail']);
const severity = z.enum(['error', 'warning', 'info']);
const frameRange = z.tuple([z.int(), z.int()]).describe('First and last frame, inclusive.');
const notice = z.object({ code: z.string(), message: z.string() });

const finding = z
  .object({
    rule: z.string(),
    severity: severity.describe('Only "error" blocks.'),
    code: z.string().optional().describe('Tells apart the findings of a rule that reports several kinds of thing.'),
    frame: z.int().optional().describe('The worst frame, from 0.'),
    time: z.number().optional().describe('Seconds of that frame.'),
    joint: z.string().optional(),
    value: z.number().optional(),
    limit: z.number().optional(),
    unit: z.string().optional(),
    ranges: z.array(frameRange).optional().describe('The runs of frames that show the fault; at most 50.'),
    message: z.string(),
    hint: z.string(),
    fixable: z.boolean().optional().describe('Whether "motionqc fix" has a repair for it.'),
    subject: z.string().optional().describe('In a file of several characters, which one, unless it is the first.'),
    mesh: z.string().optional(),
    position: z.tuple([z.number(), z.number(), z.number()]).optional().describe('Where on that frame, in world space.'),
    clips: z.array(z.string()).optional().describe('For a finding about the file, the clips that show it; at most 50.'),
    causedBy: z.string().optional().describe('The rule whose finding this one is a symptom of.'),
    baselined: severity.optional().describe('The severity that it had before a baseline accepted it.'),
  })
  .meta({ id: 'finding' });

const skipped = z.array(z.object({ rule: z.string(), reason: z.string() })).describe('Rules that could not run.');

const inferences = z.record(
  z.string(),
  z.object({
    value: z.union([z.string(), z.number(), z.array(z.string())]),
    evidence: z.string(),
    sure: z.boolean().optional().describe('False where the evidence is weak, so that no rule is skipped for it.'),
    setting: z.string().describe('The configuration key that overrides it.'),
  }),
);

const clip = z.object({
  name: z.string(),
  verdict,
  duration: z.number().describe('Seconds.'),
  fps: z.number(),
  frames: z.int(),
  sheet: z.string().nullable().describe('The contact sheet, relative to the report.'),
  preview: z.string().optional().describe('A looping picture of a failing clip, relative to the report.'),
  metrics: z
    .object({
      lowestPoint: z
        .number()
        .nullable()
        .describe('World height of the lowest vertex of any mesh (or joint, with no mesh), in the file’s units.'),
      lowestBodyPoint: z.number().optional().describe('The same without props.'),
      footSlide: z.number().optional().describe('Mean speed of planted feet over the ground, in units a second.'),
      seamGap: z.number().optional().describe('For a loop, the furthest that a joint ends from where it starts.'),
    })
    .describe('Null or absent where a value could not be measured.'),
  inferences,
  contacts: z.array(z.object({ joint: z.string(), ranges: z.array(frameRange) })).describe('When each foot is down.'),
  findings: z.array(finding),
  skipped,
});

const file = z.object({
  path: z.string().describe('From the working folder, with forward slashes.'),
  verdict,
  error: notice.extend({ hint: z.string() }).optional().describe('Only when the file could not be read.'),
  format: z.string().optional(),
  warnings: z.array(notice).describe('What reading could not carry over.'),
  skeletons: z.array(z.object({ signature: z.string(), joints: z.int(), root: z.string() })),
  inferences,
  findings: z.array(finding).describe('About the file as a whole.'),
  skipped,
  clips: z.array(clip),
  changes: comparisonSchema.optional().describe('With --changed, the comparison with the file at that revision.'),
});

export const reportSchema = z
  .object({
    schemaVersion: z.literal(1),
    tool: z.object({ name: z.string(), version: z.string() }),
    verdict,
    ruleSet: z.string(),
    rules: z.array(z.object({ id: z.string(), summary: z.string() })).describe('Every rule that the run knew.'),
    maxWarnings: z.int().optional().describe('More warnings than this fail the run.'),
    shard: z
      .object({
        index: z.int(),
        count: z.int(),
        run: z
          .string()
          .optional()
          .describe(
            'A hash of the tool, the settings and the content of all files, which the shards of one run share.',
          ),
        read: z
          .record(z.string(), z.string().nullable())
          .optional()
          .describe('The SHA-256 of each file that this shard’s verdicts depend on; null for one that was not there.'),
      })
      .optional(),
    summary: z.object({
      files: z.int(),
      failedFiles: z.int(),
      clips: z.int(),
      failedClips: z.int(),
      errors: z.int().describe('Unreadable files included.'),
      warnings: z.int(),
      baselined: z.int(),
    }),
    notices: z.array(notice).describe('About the run; they do not affect the verdict.'),
    staleBaseline: z
      .array(z.object({ file: z.string(), clip: z.string().optional(), rule: z.string() }))
      .describe('Baseline entries that no longer apply.'),
    files: z.array(file),
  })
  .meta({ title: 'motionqc report' });

export type Report = z.infer<typeof reportSchema>;
export type FileReport = z.infer<typeof file>;
export type ClipReport = z.infer<typeof clip>;
export type Finding = z.infer<typeof finding>;
export type Notice = z.infer<typeof notice>;
