import * as z from 'zod';
import { MotionQcError, messageOf } from '../base/errors.js';
import { parseWith } from '../base/json.js';
import type { Platform } from '../base/platform.js';
import type { AnyRuleDefinition, RuleResult } from '../rules/api/define.js';
import { BUILT_IN_RULES, completeRule, type Rule } from './rules.js';

const callable = z.custom<never>((value) => typeof value === 'function', 'it must be a function');
const repairSchema = z.strictObject({ name: z.string().optional(), apply: callable });
const definitionSchema = z.strictObject({
  id: z.string().regex(/^[a-z][a-z\d]*([-/][a-z\d]+)*$/),
  summary: z.string(),
  reports: z.string().optional(),
  blocks: z.string().optional(),
  scope: z.enum(['clip', 'file', 'set']).optional(),
  defaults: z.record(z.string(), z.unknown()).optional(),
  options: z.custom<z.ZodType>((value) => 'shape' in Object(value), 'it must be a zod object').optional(),
  check: callable,
  repair: z.union([repairSchema, z.array(repairSchema)]).optional(),
});

const findingSchema = z.object({
  severity: z.enum(['error', 'warning', 'info']),
  message: z.string(),
  hint: z.string().default(''),
  frame: z.int().nonnegative().optional(),
  joint: z.string().optional(),
  value: z.number().optional(),
  limit: z.number().optional(),
  unit: z.string().optional(),
  code: z.string().optional(),
  ranges: z.array(z.tuple([z.int(), z.int()])).optional(),
  fixable: z.boolean().optional(),
  mesh: z.string().optional(),
  position: z.tuple([z.number(), z.number(), z.number()]).optional(),
  explains: z.array(z.string()).optional(),
  wholeFile: z.boolean().optional(),
});

/** A plugin is a stranger's JavaScript, so its definition and each of its results are validated. */
function vetPlugin(exported: unknown, source: string): Rule {
  const definition = parseWith(definitionSchema, exported, source);
  const finding = definition.scope === 'set' ? findingSchema.extend({ file: z.string() }) : findingSchema;
  const resultSchema = z.union([z.array(finding), z.object({ skipped: z.string() })]);
  const vet = (result: unknown): RuleResult => {
    const parsed = parseWith<RuleResult>(resultSchema, result, 'Its result');
    return 'skipped' in parsed || definition.repair ? parsed : parsed.map((found) => ({ ...found, fixable: false }));
  };
  const check: (context: unknown) => unknown = definition.check;
  const checkClip = (context: unknown): RuleResult => {
    const result = check(context);
    if (!(result instanceof Promise)) return vet(result);
    // Nothing awaits it, so its rejection would end the process.
    result.catch(() => {});
    throw new Error('its check returned a promise, which only a rule about a file or a set may do');
  };
  const isPerClip = (definition.scope ?? 'clip') === 'clip';
  return completeRule({
    ...definition,
    check: isPerClip ? checkClip : async (context: unknown) => vet(await check(context)),
  } as AnyRuleDefinition);
}

/** The built-in rules, then those that the plugin modules export, then those `given` in hand. */
export async function loadRules(
  platform: Platform,
  plugins: string[],
  given: readonly unknown[] = [],
): Promise<Rule[]> {
  const sources: { exported: unknown; source: string }[] = [];
  for (const path of new Set(plugins)) {
    const module = await platform.importModule(path).catch((error) => {
      throw new MotionQcError(
        'CONFIG_INVALID',
        `Could not load the plugin ${path}: ${messageOf(error)}`,
        'Check the path; a plugin is an ES module.',
      );
    });
    for (const exported of [Object(module).default].flat())
      sources.push({ exported, source: `The default export of ${path}` });
  }
  for (const exported of given) sources.push({ exported, source: 'A rule in the "plugins" option' });
  const rules = [...BUILT_IN_RULES];
  for (const { exported, source } of sources) {
    const rule = vetPlugin(exported, source);
    if (rules.some(({ id }) => id === rule.id))
      throw new MotionQcError(
        'CONFIG_INVALID',
        `${source} defines the rule "${rule.id}", which exists already.`,
        'Give it another id.',
      );
    rules.push(rule);
  }
  return rules;
}
