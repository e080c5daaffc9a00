import * as z from 'zod';

const entrySchema = z.object({
  file: z.string().describe('From the baseline’s folder.'),
  set: z.string().optional().describe('For a state set, its name. "file" is then the file that declares it.'),
  clip: z.string().optional().describe('A clip, or a set’s state or transition.'),
  copy: z.int().optional().describe('Which of several clips of that name, from 2.'),
  subject: z.string().optional().describe('Which of several characters, unless it is the first.'),
  rule: z.string(),
  code: z.string().optional(),
  severity: z.enum(['error', 'warning']),
  joint: z.string().optional(),
  value: z.number().optional(),
  unit: z.string().optional(),
  runs: z.int().optional().describe('On how many runs of frames the fault showed.'),
  place: z
    .object({
      ranges: z
        .array(z.tuple([z.int(), z.int()]))
        .optional()
        .describe('The runs of frames that showed it.'),
      mesh: z.string().optional(),
      detail: z.string().optional().describe('For a finding that lists names, a hash of its message.'),
    })
    .optional()
    .describe('Since version 2. An entry without it accepts its fault on any frame.'),
});

export const baselineSchema = z
  .object({ version: z.literal([1, 2]), findings: z.array(entrySchema) })
  .meta({ title: 'motionqc baseline' });

export type Entry = z.infer<typeof entrySchema>;

export const keyOf = ({ file, set, clip, copy, rule, code, subject }: Entry): string =>
  JSON.stringify([file, clip, copy, rule, code, subject, set]);
