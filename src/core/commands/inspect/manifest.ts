import * as z from 'zod';
import { stateSetSchema } from '../../gate/report.js';

const vector = z.array(z.number()).length(3);
const place = z.object({ path: z.string(), id: z.string(), name: z.string() });

const clip = z.object({
  id: z.string().describe('Holds when the file is moved or renamed or its clips are reordered; changes with the keys.'),
  name: z.string(),
  duration: z.number().describe('Seconds.'),
  fps: z.number(),
  frames: z.int(),
  kind: z.string(),
  loop: z.boolean(),
  additive: z.boolean(),
  travel: z.string(),
  speed: z.number().describe('Metres a second: of the root, or of the ground under an in-place gait.'),
  bounds: z.object({ min: vector, max: vector }).nullable().describe('World box around the whole clip.'),
  events: z
    .array(z.object({ name: z.string(), frame: z.int(), time: z.number(), joint: z.string().optional() }))
    .describe('foot-down, foot-up, those that the clip’s extras hold, and those that the config declares.'),
});

const file = z.object({
  path: z.string(),
  error: z.object({ code: z.string(), message: z.string(), hint: z.string() }).optional(),
  format: z.string().optional(),
  sha256: z.string().optional(),
  resources: z.array(z.object({ path: z.string(), sha256: z.string().nullable() })),
  bytes: z
    .object({ total: z.int(), geometry: z.int(), morphs: z.int(), animation: z.int(), textures: z.int() })
    .optional()
    .describe('The total is on disk; the parts are decoded.'),
  skeletons: z.array(
    z.object({
      signature: z.string(),
      family: z.string(),
      restPose: z.enum(['T', 'A', 'other']).nullable(),
      height: z.number().nullable(),
      joints: z.array(z.string()),
    }),
  ),
  clips: z.array(clip),
  meshes: z.array(
    z.object({
      name: z.string(),
      vertices: z.int(),
      triangles: z.int(),
      skinned: z.boolean(),
      prop: z.boolean(),
      morphTargets: z.array(z.string()),
    }),
  ),
  materials: z.array(z.string()),
  textures: z.array(z.object({ name: z.string(), size: z.array(z.int()), bytes: z.int() })),
});

const { states, transitions } = stateSetSchema.shape;

const set = stateSetSchema.pick({ name: true, source: true, default: true }).extend({
  states: z.array(
    states.element.pick({ name: true, clips: true, loop: true }).extend({
      members: z.array(states.element.shape.members.element.extend({ id: z.string().optional() })),
    }),
  ),
  transitions: z.array(transitions.element.pick({ from: true, to: true, exit: true, crossfade: true })),
});

export const manifestSchema = z
  .object({
    schemaVersion: z.literal(1),
    files: z.array(file),
    families: z.array(
      z.object({
        signature: z.string(),
        files: z.array(z.string()),
        bindsByNameWith: z
          .array(z.string())
          .describe('Signatures of other families whose clips would bind to this one by joint name.'),
      }),
    ),
    duplicates: z.array(z.array(place)).describe('Groups of clips with the same motion.'),
    sets: z.array(set).optional().describe('The config’s state sets that take in these files, if there are any.'),
  })
  .meta({ title: 'motionqc manifest' });

export type Manifest = z.infer<typeof manifestSchema>;
export type ManifestFile = z.infer<typeof file>;
export type ManifestSet = z.infer<typeof set>;
export type ManifestClip = z.infer<typeof clip>;
