import * as z from 'zod';
import type { Repair, RuleDefinition } from '../rules/api/define.js';
import type { Fault } from '../rules/api/fault.js';
import type { RuleFinding } from '../rules/api/finding.js';
import type { BuiltInDefinition } from '../rules/api/state-rule.js';
import { RULE_FILES } from '../rules/built-in.generated.js';

/** A rule of any scope, with what its definition leaves out filled in. */
export type Rule = BuiltInDefinition & {
  reports: string;
  blocks: string;
  options: z.ZodType;
  repairs: (Repair<unknown> & { name: string })[];
};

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

export const BUILT_IN_RULES: Rule[] = RULE_FILES.map(completeRule).sort((a, b) => (a.id < b.id ? -1 : 1));

/** Each option of a rule, with the value that it has under `setting`. */
export function optionsOf(rule: Rule, setting: object = {}): { name: string; value: unknown; description: string }[] {
  return Object.entries((rule.options as z.ZodObject).shape).map(([name, schema]) => ({
    name,
    value: name in setting ? Object(setting)[name] : schema.safeParse(undefined).data,
    description: schema.description ?? '',
  }));
}

export function isClipRule(rule: Rule): rule is Rule & RuleDefinition<unknown, Fault | RuleFinding> {
  return (rule.scope ?? 'clip') === 'clip';
}
