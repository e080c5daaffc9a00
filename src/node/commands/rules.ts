import { vetOptions } from '../../core/base/options.js';
import { RULES_OPTIONS, type RulesOptions } from '../../core/commands/rules/options.js';
import type { RuleDescription } from '../../core/commands/rules/result.js';
import { loadConfig } from '../../core/config/config.js';
import { loadRules } from '../../core/config/plugins.js';
import { optionsOf } from '../../core/config/rules.js';
import { mergeLayers } from '../../core/config/settings.js';
import { nodePlatform } from '../platform.js';

/** The rules that a run would have, as configured for files that no override matches. */
export async function rules(given: RulesOptions = {}): Promise<{ ruleSet: string; rules: RuleDescription[] }> {
  const options = vetOptions('rules', RULES_OPTIONS, given);
  const config = await loadConfig(nodePlatform, options);
  const settings = mergeLayers(config.layers.filter(({ files }) => !files)).rules;
  const described = (await loadRules(nodePlatform, config.plugins)).map((rule) => ({
    id: rule.id,
    summary: rule.summary,
    scope: rule.scope === 'states' ? 'set' : rule.scope === 'change' ? 'file' : (rule.scope ?? 'clip'),
    reports: rule.reports,
    blocks: rule.blocks,
    severity: settings[rule.id]?.severity ?? 'auto',
    options: optionsOf(rule, settings[rule.id]),
    repairs: rule.repairs.map(({ name }) => name),
  }));
  return { ruleSet: config.ruleSet, rules: described };
}
