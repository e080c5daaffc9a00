import { parseWith } from '../base/json.js';
import { lazy } from '../base/lazy.js';
import type { Severity } from '../rules/api/finding.js';
import type { Rule } from './rules.js';
import type { Settings } from './settings.js';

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
