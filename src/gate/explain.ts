import type { z } from 'zod';
import { MotionQcError } from '../base/errors.js';
import { suggest } from '../base/json.js';
import type { Rule } from '../rules/rule.js';
import { loadConfig } from './config.js';
import type { ConfigOptions } from './options.js';
import { loadRules } from './plugins.js';
import { mergeLayers } from './settings.js';

/** Each option of a rule, with the value that it has under `setting`. */
export function optionsOf(rule: Rule, setting: object = {}): { name: string; value: unknown; description: string }[] {
  const values = { ...Object(rule.options.parse({})), ...setting };
  return Object.entries((rule.options as z.ZodObject).shape).map(([name, schema]) => ({
    name,
    value: values[name],
    description: schema.description ?? '',
  }));
}

/** The list of rules, or one rule in full, as configured for files that no override matches. */
export async function explainRules(id: string | undefined, options: ConfigOptions): Promise<string> {
  const config = await loadConfig(options);
  const rules = await loadRules(config.plugins);
  const settings = mergeLayers(config.layers.filter(({ files }) => !files)).rules;
  const severity = (rule: Rule): string => settings[rule.id]?.severity ?? 'auto';
  if (id === undefined) {
    const lines = rules.map((rule) => `${rule.id.padEnd(20)} ${severity(rule).padEnd(8)} ${rule.summary}`);
    return [
      ...lines,
      '',
      '"auto": the rule blocks what is plainly broken and warns of the rest. "motionqc rules <id>" says more.',
    ].join('\n');
  }
  const rule = rules.find((candidate) => candidate.id === id);
  if (!rule)
    throw new MotionQcError(
      'USAGE',
      `There is no rule "${id}".`,
      suggest(
        id,
        rules.map((known) => known.id),
      ),
    );
  const own = optionsOf(rule, settings[id]).map(
    ({ name, value, description }) => `  ${name} = ${JSON.stringify(value) ?? 'not set'}\n      ${description}`,
  );
  const scaling = 'Options (lengths are for a 1.75 m character and scale with its size):';
  return [
    `${rule.id}: ${rule.summary}`,
    '',
    `Reports   ${rule.reports}`,
    `Blocks    ${rule.blocks}`,
    `Severity  ${severity(rule)} in ${config.ruleSet}`,
    ...(own.length > 0 ? ['', scaling, ...own] : []),
  ].join('\n');
}
