import * as z from 'zod';
import { rangesSchema } from '../edit/split.js';
import { ACTIVITIES, CLIP_KINDS, CYCLES, SUPPORTS, TRAVELS } from '../measure/sampled-clip.js';
import { SUBJECT_KINDS } from '../rig/character.js';
import { budgetSchema } from '../rules/budget.js';
import { requiredClipsSchema } from '../rules/clip-contract.js';
import { declarationSchema } from '../states/declaration.js';
import { FBX_READERS, UNITS } from './config-options.js';
import type { Rule } from './rules.js';

const globs = z.union([z.string().min(1), z.array(z.string().min(1))]);

export const level = z
  .enum(['off', 'info', 'warning', 'error', 'auto'])
  .describe('"auto" lets the rule choose between warning and error; the others set every finding’s severity.');

export type Level = z.infer<typeof level>;

function isEncoding(label: string): boolean {
  try {
    return !new TextDecoder(label).encoding.startsWith('utf-16');
  } catch {
    return false;
  }
}

const clipSettings = {
  activity: z.enum(ACTIVITIES).optional().describe('What the body does in the clip. No game plays a "leftover".'),
  kind: z.enum(CLIP_KINDS).optional().describe('How the clip is played.'),
  cycle: z
    .enum(CYCLES)
    .optional()
    .describe('How a loop is played: as it is, as a half that its mirror image completes, or to and fro.'),
  support: z.enum(SUPPORTS).optional().describe('What holds the character up.'),
  travel: z.enum(TRAVELS).optional().describe('Whether the clip carries root motion.'),
  speed: z
    .number()
    .nonnegative()
    .optional()
    .describe('The speed at which the game moves the character, in metres a second.'),
  floor: z.number().optional().describe('World height of the floor, in metres.'),
  firstFrame: z
    .int()
    .optional()
    .describe('The frame on which the take starts in the authoring tool, where the file does not say.'),
  sourceFps: z.number().positive().optional().describe('The authoring tool’s frame rate, if it is not the clip’s.'),
  events: z
    .array(z.strictObject({ name: z.string(), frame: z.int().nonnegative() }))
    .optional()
    .describe('Markers for the manifest.'),
};

const fileSettings = {
  skeleton: z.string().optional().describe('A model whose skeleton the files must match.'),
  mesh: z.string().optional().describe('A model that lends its mesh to clips that have none.'),
  size: z.number().positive().optional().describe('The character’s height, by which length limits are scaled.'),
  subject: z.enum(SUBJECT_KINDS).optional().describe('What the file shows, which decides the rules that apply.'),
  rigMap: z.string().optional().describe('A built-in rig map’s name, or the path of one.'),
  props: globs.optional().describe('Names of the meshes that are not part of the body.'),
  unit: z
    .union([z.enum(UNITS), z.number().positive()])
    .optional()
    .describe('The length unit of BVH files, by name or in metres.'),
  scale: z.number().positive().optional().describe('The factor by which the game scales the model on import.'),
  encoding: z
    .string()
    .refine(isEncoding, 'it must be a label such as utf-8, shift_jis or latin1')
    .optional()
    .describe('The text encoding of the names in FBX and BVH files.'),
  fbxReader: z.enum(FBX_READERS).optional().describe('The FBX reader.'),
  ranges: rangesSchema.optional().describe('Clips to cut from a long take, by name: the first and last frame.'),
  requiredClips: requiredClipsSchema.optional().describe('The clips that the files must hold, by name or id.'),
  budget: z.string().optional().describe('The name of a tier in "budgets".'),
};

export const FILE_SETTINGS = Object.keys(fileSettings);

/** `rules` is checked against the rules that exist, which plugins add to, so the schema is built around it. */
function configWith<Rules extends z.ZodType>(rules: Rules) {
  const settings = {
    builtInRules: level.optional().describe('The severity of every built-in rule that "rules" beside it does not set.'),
    rules: rules.optional(),
    ...clipSettings,
    ...fileSettings,
  };
  return z
    .strictObject({
      $schema: z.string().optional(),
      version: z.literal(1).optional().describe('The version of this format.'),
      extends: z
        .string()
        .optional()
        .describe('A rule set: "recommended" (the default), "strict", "mocap", or the path of another config.'),
      plugins: z
        .array(z.string())
        .optional()
        .describe('Modules whose default export is a rule from defineRule, or an array of them.'),
      ignore: globs.optional().describe('Files to leave out.'),
      accepted: z
        .array(z.string())
        .optional()
        .describe('Losses that are meant, each as its finding spells it out. An entry allows that one change.'),
      loops: globs.optional().describe('Names of the clips that loop.'),
      project: z
        .string()
        .min(1)
        .optional()
        .describe('The folder of a Godot, Unity or Unreal project, as for --project.'),
      root: z.string().optional().describe('The folder under which models may read their buffers and textures.'),
      browser: z.string().optional().describe('Has no effect, since sheets need no browser.'),
      stateSets: z
        .record(z.string().min(1), declarationSchema)
        .optional()
        .describe('The game’s states and the transitions between them, by the name of each set.'),
      budgets: z.record(z.string(), budgetSchema).optional().describe('Budgets by tier name.'),
      ...settings,
      overrides: z
        .array(
          z.strictObject({
            files: globs.optional().describe('Paths from the config’s folder.'),
            clips: globs.optional().describe('Clip names.'),
            ...settings,
          }),
        )
        .optional()
        .describe('Settings for some files and clips. Later entries win.'),
    })
    .meta({ title: 'motionqc configuration' });
}

export const configSchema = configWith(z.record(z.string(), z.unknown()));

export type ConfigFile = z.infer<typeof configSchema>;
export type Override = NonNullable<ConfigFile['overrides']>[number];

/** The schema for editors, which knows each built-in rule's options. */
export function editorSchema(rules: Rule[]): z.ZodType {
  const entry = (rule: Rule): z.ZodType =>
    z
      .union([level, (rule.options as z.ZodObject).extend({ severity: level.optional() })])
      .optional()
      .describe(rule.summary);
  const fromPlugin = z.union([level, z.looseObject({ severity: level.optional() })]);
  return configWith(
    z
      .object(Object.fromEntries(rules.map((rule) => [rule.id, entry(rule)])))
      .catchall(fromPlugin)
      .meta({ id: 'rules' }),
  );
}
