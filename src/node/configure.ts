import type { Config } from '../core/config/config.js';
import type { ConfigOptions } from '../core/config/config-options.js';
import { loadRules } from '../core/config/plugins.js';
import type { Report } from '../core/gate/report.js';
import { declaredSets } from '../core/gate/set-files.js';
import type { StateSet } from '../core/states/state-set.js';
import { configFor } from './config-for.js';
import { nodePlatform } from './platform.js';

/** A run's config and the rules that it has. A worker makes it, so that the main thread never loads the engine. */
export async function configure({ inputs, ...options }: ConfigOptions & { inputs: string[] }): Promise<{
  config: Config;
  rules: Report['rules'];
  judgesSets: boolean;
  stateSets: StateSet[];
}> {
  const config = await configFor(options, inputs);
  const rules = await loadRules(nodePlatform, config.plugins);
  return {
    config,
    rules: rules.map(({ id, summary }) => ({ id, summary })),
    stateSets: declaredSets(nodePlatform, config),
    judgesSets: rules.some(({ scope }) => scope === 'set'),
  };
}
