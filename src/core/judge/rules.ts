import * as z from 'zod';
import { parseWith } from '../base/json.js';
import { lazy } from '../base/lazy.js';
import type { Repair, RuleDefinition } from '../rules/api/define.js';
import type { Severity } from '../rules/api/finding.js';
import type { BuiltInDefinition } from '../rules/api/state-rule.js';
import { RULE_FILES } from '../rules/built-in.generated.js';
import type { Settings } from './settings.js';

/** A rule of any scope, with what its definition leaves out filled in. */
export type Rule = BuiltInDefinition & {
  reports: string;
  blocks: string;
  options: z.ZodType;
  repairs: (Repair<unknown> & { name: string })[];
};

/** Reports list these rules in this order, and any other after them by its id. */
const LISTED_FIRST = [
  'loop-seam',
  'ground-penetration',
  'scale-drift',
  'heading-jump',
  'quaternion-flip',
  'gltf-validator',
  'skeleton-match',
  'floating',
  'foot-slide',
  'pose-pop',
  'jitter',
  'rest-pose-frame',
  'clip-timing',
  'frozen-clip',
  'facing',
  'character-size',
  'skin-binding',
  'budget',
  'clip-contract',
];

/** Each option takes values of its default's type. */
function schemaOf(defaults: object): z.ZodType {
  const types: Record<string, z.ZodType> = { number: z.number(), string: z.string(), boolean: z.boolean() };
  const shape = Object.entries(defaults).map(([key, value]) => [
    key,
    (types[typeof value] ?? z.unknown()).default(value),
  ]);
  return z.strictObject(Object.fromEntries(shape));
}

export function completeRule(definition: BuiltInDefinition): Rule {
  const { id, summary, reports = summary, blocks = 'What it reports as an error.' } = definition;
  const repairs = ['repair' in definition ? (definition.repair ?? []) : []].flat();
  return {
    ...definition,
    reports,
    blocks,
    options: definition.options ?? schemaOf(definition.defaults ?? {}),
    repairs: repairs.map((repair) => ({ ...repair, name: repair.name ?? id })),
  };
}

const rank = ({ id }: Rule): number => (LISTED_FIRST.includes(id) ? LISTED_FIRST.indexOf(id) : LISTED_FIRST.length);

export const BUILT_IN_RULES: Rule[] = RULE_FILES.map(completeRule).sort((a, b) => rank(a) - rank(b));

/** Each layer was validated alone. A plugin may still need an option that none sets, or refuse their combination. */
function parseOptions(rule: Rule, given: object): unknown {
  return parseWith(rule.options, given, `The options of rule ${rule.id}`);
}

/** Most rules run on their defaults, and parsing those for each clip would take as long as some of the rules. */
const defaultsOf = lazy((rule: Rule): unknown => parseOptions(rule, {}));

export interface ActiveRule {
  rule: Rule;
  options: unknown;
  /** The severity that settings give all its findings. */
  forced?: Severity;
}

/** The rules that are on, each with its options. A rule that no setting mentions is on. */
export function activeRules(rules: Rule[], settings: Settings): ActiveRule[] {
  return rules.flatMap((rule) => {
    const { severity = 'auto', ...given } = settings.rules[rule.id] ?? {};
    if (severity === 'off') return [];
    const options = Object.keys(given).length > 0 ? parseOptions(rule, given) : defaultsOf(rule);
    return [{ rule, options, forced: severity === 'auto' ? undefined : severity }];
  });
}

/** Each option of a rule, with the value that it has under `setting`. */
export function optionsOf(rule: Rule, setting: object = {}): { name: string; value: unknown; description: string }[] {
  return Object.entries((rule.options as z.ZodObject).shape).map(([name, schema]) => ({
    name,
    value: name in setting ? Object(setting)[name] : schema.safeParse(undefined).data,
    description: schema.description ?? '',
  }));
}

export function isClipRule(rule: Rule): rule is Rule & RuleDefinition<unknown> {
  return (rule.scope ?? 'clip') === 'clip';
}
