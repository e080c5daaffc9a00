import * as z from 'zod';
import {
  COMMA_LIST,
  grouped,
  type Option,
  type OptionsOf,
  option,
  POSITIVE,
  REPEATED,
  required,
  switchOn,
} from '../../base/options.js';
import { extras, JUDGING, keep, output, READING } from '../option-groups.js';

/** Frames a second beyond which key times are no longer told apart. */
const FASTEST_RATE = 1000;

const oneOrMore = z.union([z.string(), z.array(z.string())]);

/** What can be done to a clip, by `edit` or in a recipe. */
export const clipEditsSchema = z
  .strictObject({
    keep: oneOrMore.describe('Globs of the names of the clips to take. Default: all.'),
    frames: z
      .union([z.string(), z.array(z.number()).length(2)])
      .describe('The first and last frame to keep, as [A, B] or "A:B".'),
    offset: z
      .union([oneOrMore, z.record(z.string(), z.array(z.number()).length(3))])
      .describe('Degrees of [bend, twist, side] to add on every frame, by role or joint name; or "JOINT=X,Y,Z".'),
    findLoop: z.boolean().describe('Cut the best whole cycle, and make it a loop.'),
    smooth: z.boolean().describe('Take out jitter.'),
    mirror: z.boolean().describe('Exchange left and right.'),
    speed: z.number().positive().describe('Play this many times as fast.'),
    fps: z.number().positive().max(FASTEST_RATE).describe('Key the clip anew at this rate.'),
    rootMotion: z
      .enum(['remove', 'extract', 'add'])
      .describe('Make the clip play in place, move its travel to a root joint, or give it the travel of its feet.'),
    axes: oneOrMore.describe('Which of x, y, z and yaw are root motion. Default: x and z.'),
    additive: z
      .union([z.boolean(), z.int().nonnegative(), z.string()])
      .describe('Store differences from a pose: a frame of the clip (true is 0), "rest", "CLIP" or "CLIP:FRAME".'),
    rename: z
      .union([oneOrMore, z.record(z.string(), z.string())])
      .describe('New names by old ones, or "OLD=NEW". OLD may be a glob.'),
  })
  .partial();

export type ClipEdits = z.infer<typeof clipEditsSchema>;

const edits = clipEditsSchema.shape;

export const EDIT_OPTIONS = {
  out: required(output('<file>', 'the .glb, .fbx or .bvh to write')),
  extras,
  ...grouped('Operations, in the order in which they are applied:', {
    keep: { ...keep, schema: edits.keep },
    frames: option({ schema: edits.frames }, '<A:B>', 'cut to these frames, both kept, counted from 0'),
    offset: option(
      { ...REPEATED, schema: edits.offset },
      '<JOINT=X,Y,Z>',
      'add degrees of bend, twist and side to a role or a joint on every frame; may be repeated',
    ),
    findLoop: switchOn('cut the best whole cycle, and make it a loop'),
    smooth: switchOn('take out jitter'),
    mirror: switchOn('exchange left and right'),
    speed: option(POSITIVE, '<factor>', 'play this many times as fast'),
    fps: option(
      { ...POSITIVE, schema: POSITIVE.schema.pipe(edits.fps.unwrap()) },
      '<rate>',
      'key anew at this frame rate',
    ),
    rootMotion: option(
      { schema: edits.rootMotion.unwrap() },
      '<action>',
      'play in place, move travel to a root joint, or add the travel that the feet imply',
    ),
    axes: option(
      { ...COMMA_LIST, schema: edits.axes },
      '<axes>',
      'of root motion: any of x, y, z and yaw; comma-separated (default: x,z)',
    ),
    additive: option(
      { schema: edits.additive },
      '<pose>',
      'store differences from a frame number, from rest, or from CLIP:FRAME',
    ),
    rename: option({ ...REPEATED, schema: edits.rename }, '<OLD=NEW>', 'rename a clip; may be repeated'),
  } satisfies { [Name in keyof ClipEdits]-?: Option<ClipEdits[Name]> }),
  ...JUDGING,
  ...READING,
};

export type EditOptions = OptionsOf<typeof EDIT_OPTIONS>;
