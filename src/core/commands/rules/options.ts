import { type OptionsOf, option, TEXT } from '../../base/options.js';
import { RULE_OPTIONS } from '../../config/config-options.js';

export const RULES_OPTIONS = {
  config: option(TEXT, '<file>', 'config file, for its plugins and severities'),
  rules: RULE_OPTIONS.rules,
};

export type RulesOptions = OptionsOf<typeof RULES_OPTIONS>;
