import type { Report } from '../report/schema.js';
import { type Config, loadConfig } from './config.js';
import type { ConfigOptions } from './options.js';
import { loadRules } from './plugins.js';

/** A run's config and the rules that it has. A worker makes it, so that the main thread never loads the engine. */
export async function configure(options: ConfigOptions): Promise<{ config: Config; rules: Report['rules'] }> {
  const config = await loadConfig(options);
  return { config, rules: (await loadRules(config.plugins)).map(({ id, summary }) => ({ id, summary })) };
}
