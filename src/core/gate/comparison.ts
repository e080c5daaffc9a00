import * as z from 'zod';

// How two versions of a file differ, as diff.json and report.json hold it.

const distance = z.object({ millimetres: z.number(), joint: z.string(), frame: z.int(), time: z.number() });

export const comparisonSchema = z.object({
  differs: z.boolean(),
  tolerance: z.number().describe('Millimetres.'),
  skeleton: z.array(z.object({ kind: z.string(), joint: z.string(), detail: z.string() })),
  clips: z.array(
    z.object({
      name: z.string(),
      formerName: z.string().optional().describe('The name of the earlier clip, if it had another.'),
      status: z.enum(['same', 'moved', 'retimed', 'added', 'removed']),
      words: z.array(z.string()).optional().describe('What changed about the clip as a whole, such as "now loops".'),
      before: z.object({ duration: z.number(), fps: z.number() }).optional(),
      after: z.object({ duration: z.number(), fps: z.number() }).optional(),
      worst: distance.optional(),
      skin: distance
        .optional()
        .describe('Where no joint moved but one turned in place: how far the skin around it moved.'),
      meanMillimetres: z.number().optional(),
      morphWeight: z.number().optional().describe('The largest change of any morph weight.'),
      sheet: z.string().optional(),
    }),
  ),
});

export type Comparison = z.infer<typeof comparisonSchema>;
export type ClipChange = Comparison['clips'][number];
