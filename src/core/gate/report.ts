import * as z from 'zod';
import { SOURCES } from '../base/inference.js';
import { comparisonSchema, numberingSchema, sourceFrameSchema } from '../compare/comparison.js';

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
    sourceFrame: sourceFrameSchema,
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
    clips: z
      .array(z.string())
      .optional()
      .describe(
        'For a finding about the file, the clips that show it; at most 50. Its frame and position are in the first.',
      ),
    causedBy: z.string().optional().describe('The rule whose finding this one is a symptom of.'),
    waived: z
      .object({ id: z.string(), from: severity, evidence: z.string() })
      .optional()
      .describe(
        'The waiver that lowered it, or "unsure" for a fact that it rests on; what it would be otherwise; and why.',
      ),
    baselined: severity.optional().describe('The severity that it had before a baseline accepted it.'),
    status: z
      .enum(['new', 'worse', 'existing'])
      .optional()
      .describe('With --against. An existing one is info, and "waived" gives the severity that it would have.'),
    valueBefore: z.number().optional().describe('For one that is worse, its value in the earlier version.'),
    namedIn: z
      .array(z.object({ name: z.string(), file: z.string(), line: z.int() }))
      .optional()
      .describe('Where the game’s project names a thing that is gone.'),
    accept: z
      .string()
      .optional()
      .describe('For what a change did, the entry of the config’s "accepted" that allows it.'),
    sheet: z.string().optional().describe('With --against, its picture before and after, relative to the report.'),
  })
  .meta({ id: 'finding' });

const mended = z
  .array(z.object({ rule: z.string(), severity, clip: z.string().optional(), message: z.string() }))
  .optional()
  .describe('With --against, the errors and warnings of the earlier version that are gone.');

const skip = z.object({
  rule: z.string(),
  reason: z.string(),
  inapplicable: z.boolean().optional().describe('The rule has no bearing here, so this is no blind spot.'),
});
const skipped = z.array(skip).describe('Rules that did not run.');

const inferences = z.record(
  z.string(),
  z.object({
    value: z.union([z.string(), z.number(), z.array(z.string())]),
    evidence: z.string(),
    confidence: z
      .number()
      .optional()
      .describe('The chance that it is right, from 0 to 1. Absent before release 0.3.0.'),
    source: z.enum(SOURCES).optional().describe('What decided it. "motion" is whatever was measured in the file.'),
    sure: z.boolean().optional().describe('False where the confidence is too low for an error to rest on it.'),
    setting: z.string().describe('The configuration key that overrides it.'),
  }),
);

const clip = z.object({
  name: z.string(),
  verdict,
  duration: z.number().describe('Seconds.'),
  fps: z.number(),
  frames: z.int(),
  numbering: numberingSchema,
  cutFrom: z
    .object({ take: z.string(), frame: z.int() })
    .optional()
    .describe('For a range, its take, and the frame of it on which it starts.'),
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
  character: z
    .string()
    .optional()
    .describe('The model that lends it a mesh, whether given or found. If found, the inference "mesh" says how.'),
  warnings: z
    .array(notice.extend({ severity: z.literal('info').optional().describe('It has no bearing on the motion.') }))
    .describe('What reading could not carry over.'),
  skeletons: z.array(z.object({ signature: z.string(), joints: z.int(), root: z.string() })),
  inferences,
  findings: z.array(finding).describe('About the file as a whole.'),
  skipped,
  clips: z.array(clip),
  changes: comparisonSchema
    .optional()
    .describe('With --against or --changed, the comparison with the earlier version.'),
  status: z.enum(['added', 'modified', 'moved', 'deleted']).optional().describe('With --against.'),
  formerPath: z.string().optional().describe('Where a moved file was.'),
  mended,
});

const setPlace = {
  state: z.string().optional(),
  from: z.string().optional().describe('With "to", the transition that it is about.'),
  to: z.string().optional(),
};

const setFinding = z.object({
  ...finding.shape,
  ...setPlace,
  property: z.string().describe('The key of the set, state or transition that is to be changed.'),
  clip: z.string().optional().describe('The clip at fault, of which "frame" is a frame.'),
  file: z.string().optional().describe('The file that holds it.'),
  transitions: z.array(z.int()).optional().describe('The index of each transition that has this fault.'),
  sheet: z.string().optional().describe('Its contact sheet, relative to the report.'),
});

const whyUnknown = z.string().optional().describe('Why it could not be read from the engine’s project, or played.');
const partVerdict = z
  .enum([...verdict.options, 'unknown'])
  .describe('"unknown" if it was not played, and has no error.');
const unread = z
  .array(z.object({ file: z.string(), line: z.int().optional(), message: z.string() }))
  .describe('What could not be read from the engine’s project.');

const member = z.object({
  clip: z.string(),
  file: z.string().optional().describe('Absent if the clip was not found.'),
  at: z.union([z.number(), z.tuple([z.number(), z.number()])]).optional(),
  range: frameRange.optional(),
  loop: z.boolean().optional(),
  speed: z.number(),
  unknown: whyUnknown,
});

export const stateSetSchema = z.object({
  name: z.string(),
  verdict,
  source: z.string().describe('The config or project file that declares it.'),
  engine: z.enum(['godot', 'unity', 'unreal']).optional(),
  character: z.string().optional().describe('The model on which it was played.'),
  default: z.string().optional(),
  states: z.array(
    z.object({
      name: z.string(),
      verdict: partVerdict,
      clips: z.array(z.string()),
      loop: z.boolean().optional().describe('Absent where its members differ, or it is not known.'),
      members: z.array(member).describe('How it plays each of its clips.'),
      unknown: whyUnknown,
      sheet: z.string().optional().describe('For a blend, its contact sheet, relative to the report.'),
    }),
  ),
  transitions: z.array(
    z.object({
      from: z.string(),
      to: z.string(),
      verdict: partVerdict,
      exit: z.union([z.enum(['any', 'end']), z.number().describe('A share of the source’s length.')]),
      crossfade: z.number().optional().describe('Seconds. Absent if it is a share of a source that was not found.'),
      wildcard: z.boolean().optional().describe('It was declared once for every state, as by "*" or Any State.'),
      unknown: whyUnknown,
    }),
  ),
  findings: z.array(setFinding),
  skipped: z.array(z.object({ ...skip.shape, ...setPlace })).describe('Checks that could not run.'),
  unknown: unread,
  mended,
});

export const reportSchema = z
  .object({
    schemaVersion: z.literal(1),
    tool: z.object({ name: z.string(), version: z.string() }),
    verdict,
    ruleSet: z.string(),
    rules: z.array(z.object({ id: z.string(), summary: z.string() })).describe('Every rule that the run knew.'),
    maxWarnings: z.int().optional().describe('More warnings than this fail the run.'),
    against: z
      .object({
        base: z.string().describe('The revision or folder, as it was given.'),
        commit: z.string().optional().describe('For a revision, the merge base.'),
        unchanged: z.int().describe('The files that did not change, and were not judged.'),
      })
      .optional(),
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
      existing: z.int().optional().describe('With --against, the errors and warnings that the base had too.'),
      mended: z.int().optional(),
      sets: z.int().optional().describe('State sets. Absent, with failedSets, if there are none.'),
      failedSets: z.int().optional(),
      states: z
        .int()
        .optional()
        .describe('The states of all sets. Absent if there is no set, and before release 0.3.0.'),
      judgedStates: z.int().optional().describe('Those whose verdict is not "unknown".'),
    }),
    notices: z.array(notice).describe('About the run; they do not affect the verdict.'),
    staleBaseline: z
      .array(z.object({ file: z.string(), clip: z.string().optional(), rule: z.string() }))
      .describe('Baseline entries that no longer apply.'),
    files: z.array(file),
    sets: z.array(stateSetSchema).optional().describe('State sets. Absent from the reports of release 0.1.0.'),
    unknown: unread.optional(),
    unused: z
      .array(z.string())
      .optional()
      .describe('The models that nothing in the engine’s project uses. They were not judged.'),
  })
  .meta({ title: 'motionqc report' });

export type Report = z.infer<typeof reportSchema>;
export type FileReport = z.infer<typeof file>;
export type ClipReport = z.infer<typeof clip>;
export type Finding = z.infer<typeof finding>;
export type SetReport = z.infer<typeof stateSetSchema>;
export type SetFindingReport = z.infer<typeof setFinding>;
export type Notice = z.infer<typeof notice>;
