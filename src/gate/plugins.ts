import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import { MotionQcError, messageOf } from '../base/errors.js';
import { parseWith } from '../base/json.js';
import { bodyOf, sizeOf } from '../measure/body.js';
import { orientationOf } from '../measure/heading.js';
import { kindOf } from '../measure/kind.js';
import { lowestOf } from '../measure/lowest.js';
import { floorOf } from '../measure/stance.js';
import type { Performance } from '../measure/subject.js';
import { nodeNamed, POSE } from '../motion/model.js';
import type { Role } from '../rig/roles.js';
import type { RuleClip, RuleDefinition } from '../rules/custom.js';
import { BUILT_IN_RULES } from '../rules/index.js';
import type { Rule } from '../rules/rule.js';

/** The built-in rules, then those that the plugin modules export. */
export async function loadRules(plugins: string[]): Promise<Rule[]> {
  const rules = [...BUILT_IN_RULES];
  for (const path of new Set(plugins)) {
    const module: { default?: unknown } = await import(pathToFileURL(path).href).catch((error) => {
      throw new MotionQcError(
        'CONFIG_INVALID',
        `Could not load the plugin ${path}: ${messageOf(error)}`,
        'Check the path; a plugin is an ES module.',
      );
    });
    for (const exported of [module.default].flat()) {
      const rule = adapt(exported, path);
      if (rules.some(({ id }) => id === rule.id)) {
        throw new MotionQcError(
          'CONFIG_INVALID',
          `${path} defines the rule "${rule.id}", which exists already.`,
          'Give it another id.',
        );
      }
      rules.push(rule);
    }
  }
  return rules;
}

function adapt(exported: unknown, path: string): Rule {
  const definitionSchema = z.strictObject({
    id: z.string().regex(/^[a-z][a-z\d]*([-/][a-z\d]+)*$/),
    summary: z.string(),
    defaults: z.record(z.string(), z.unknown()).default({}),
    check: z.custom<RuleDefinition<unknown>['check']>((value) => typeof value === 'function'),
  });
  const finding = z.object({
    severity: z.enum(['error', 'warning', 'info']),
    message: z.string(),
    hint: z.string().default(''),
    ...z
      .object({
        frame: z.int().nonnegative(),
        joint: z.string(),
        value: z.number(),
        limit: z.number(),
        unit: z.string(),
        code: z.string(),
      })
      .partial().shape,
    ranges: z.array(z.tuple([z.int(), z.int()])).optional(),
  });
  const result = z.union([z.array(finding), z.object({ skipped: z.string() })]);
  const { id, summary, defaults, check } = parseWith(definitionSchema, exported, `The default export of ${path}`);
  const like = (value: unknown): z.ZodType =>
    typeof value === 'number'
      ? z.number()
      : typeof value === 'string'
        ? z.string()
        : typeof value === 'boolean'
          ? z.boolean()
          : z.unknown();
  return {
    id,
    summary,
    reports: summary,
    blocks: 'What the plugin reports as an error.',
    options: z.strictObject(
      Object.fromEntries(Object.entries(defaults).map(([key, value]) => [key, like(value).default(value)])),
    ),
    check: ({ clip, options }) => parseWith(result, check({ clip: expose(clip), options }), 'Its result'),
  };
}

/** The stable face of a clip. Series are copied, so that a plugin cannot change what other rules read. */
function expose(clip: Performance): RuleClip {
  const { character, motion } = clip;
  const { names } = character.model.rig;
  const nodeOf = (joint: string, frame: number): number => {
    if (!names.includes(joint)) throw new Error(`there is no joint "${joint}"`);
    if (!Number.isInteger(frame) || frame < 0 || frame >= clip.frames) throw new Error(`there is no frame ${frame}`);
    return nodeNamed(character.model.rig, joint);
  };
  return {
    name: motion.clip.name,
    path: character.path,
    fps: clip.fps,
    frames: clip.frames,
    duration: motion.clip.duration,
    kind: kindOf(clip).value,
    size: sizeOf(character).value,
    floor: floorOf(clip).value,
    joints: bodyOf(character).joints.map((node) => names[node]),
    lowest: lowestOf(clip).heights.slice(),
    heading: orientationOf(clip).heading.slice(),
    jointFor: (role) => names[character.roles.joints.get(role as Role) ?? -1],
    position(joint, frame) {
      const [x, y, z] = motion.path(nodeOf(joint, frame)).subarray(frame * 3);
      return [x, y, z];
    },
    rotation(joint, frame) {
      const [x, y, z, w] = motion.poseAt(frame).subarray(nodeOf(joint, frame) * POSE + 3);
      return [x, y, z, w];
    },
  };
}
