import * as z from 'zod';

// How two versions of a file differ, as diff.json and report.json hold it.

const distance = z.object({ millimetres: z.number(), joint: z.string(), frame: z.int(), time: z.number() });
const sheet = z.string().optional().describe('Its picture, relative to the report.');

export const numberingSchema = z
  .object({ first: z.number(), step: z.number().optional().describe('Default: 1.') })
  .optional()
  .describe('The authoring tool calls a frame first + step × frame, rounded. Absent where that is the frame itself.');
export const sourceFrameSchema = z
  .int()
  .optional()
  .describe('That frame as the authoring tool numbers it, where it differs.');

const item = z.object({
  kind: z.enum(['file', 'clip', 'joint', 'socket', 'node', 'mesh', 'morph', 'material', 'event', 'pointer']),
  name: z.string().describe('As the earlier version has it, unless it was added.'),
  change: z.enum(['lost', 'emptied', 'renamed', 'added']),
  newName: z.string().optional(),
  clip: z.string().optional().describe('For an event or a pointer track, the clip that holds it.'),
  use: z
    .enum(['unlikely', 'leftover', 'none'])
    .optional()
    .describe('Absent if a game may well depend on it. "none" is what tools add, name and prune by themselves.'),
});

const clip = z.object({
  name: z.string(),
  formerName: z.string().optional().describe('The name of the earlier clip, if it had another.'),
  status: z.enum(['same', 'moved', 'retimed', 'added', 'removed']),
  words: z.array(z.string()).optional().describe('What changed about the clip as a whole, such as "now loops".'),
  before: z.object({ duration: z.number(), fps: z.number() }).optional(),
  after: z.object({ duration: z.number(), fps: z.number() }).optional(),
  numbering: numberingSchema,
  worst: distance.optional(),
  skin: distance.optional().describe('Where no joint moved but one turned in place: how far the skin around it moved.'),
  turn: z
    .object({ degrees: z.number(), joint: z.string(), frame: z.int() })
    .optional()
    .describe('The joint whose angle to its parent differs most.'),
  meanMillimetres: z.number().optional(),
  morphWeight: z.number().optional().describe('The largest change of any morph weight.'),
  morph: z.object({ name: z.string(), mesh: z.string(), frame: z.int() }).optional().describe('Where that is.'),
  pointer: z
    .object({ name: z.string(), difference: z.number(), frame: z.int() })
    .optional()
    .describe('The pointer track whose value differs most.'),
  sheet,
});

const surface = z.object({
  deformed: z
    .object({
      millimetres: z.number(),
      mesh: z.string(),
      joint: z.string().describe('The joint that the vertex followed most.'),
      clip: z.string().optional().describe('Absent for the rest pose.'),
      frame: z.int().optional(),
      sourceFrame: sourceFrameSchema,
      position: z.tuple([z.number(), z.number(), z.number()]).describe('Where the vertex was, in world space.'),
    })
    .optional()
    .describe('The vertex that lies furthest from where it did, for a reason other than its joints’ motion.'),
  reshaped: z
    .array(z.object({ mesh: z.string(), share: z.number() }))
    .optional()
    .describe('Meshes with the share of their vertices that the other version lacks.'),
  influences: z
    .object({ before: z.int(), after: z.int(), share: z.number().describe('Of the vertices, those that it bends.') })
    .optional()
    .describe('The most joints that one vertex follows, if that has fallen.'),
  morphs: z
    .array(z.object({ name: z.string(), mesh: z.string(), millimetres: z.number(), stilled: z.boolean().optional() }))
    .optional()
    .describe('Morph targets of another shape. "stilled" if a part that they moved no longer moves.'),
  sheet,
});

export const comparisonSchema = z.object({
  differs: z.boolean(),
  tolerance: z.number().describe('Millimetres.'),
  skeleton: z.array(z.object({ kind: z.string(), joint: z.string(), detail: z.string() })),
  size: z.object({ before: z.number(), after: z.number() }).optional().describe('The body’s height, if it changed.'),
  inventory: z.array(item).optional().describe('The named things that came, went or were renamed.'),
  surface: surface.optional().describe('How the meshes differ, if they do.'),
  clips: z.array(clip),
});

export type Comparison = z.infer<typeof comparisonSchema>;
export type ClipChange = z.infer<typeof clip>;
export type Item = z.infer<typeof item>;
export type SurfaceChange = z.infer<typeof surface>;
