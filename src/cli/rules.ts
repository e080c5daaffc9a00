import type { Command } from 'commander';
import { MotionQcError } from '../core/base/errors.js';
import { RULES_OPTIONS, type RulesOptions } from '../core/commands/rules/options.js';
import { withFlags } from './flags.js';
import { print } from './print.js';

export function addRules(program: Command): void {
  const command = program
    .command('rules')
    .description('list the rules, or explain one')
    .argument('[id]', 'a rule’s id');
  withFlags(command, RULES_OPTIONS).action(async (id: string | undefined, flags: RulesOptions) => {
    const [{ rules }, { ruleListText, ruleText }] = await Promise.all([
      import('../node/commands/rules.js'),
      import('../reporters/rules.js'),
    ]);
    const { ruleSet, rules: all } = await rules(flags);
    const rule = all.find((candidate) => candidate.id === id);
    if (id !== undefined && !rule) {
      const { suggest } = await import('../core/base/json.js');
      throw new MotionQcError(
        'USAGE',
        `There is no rule "${id}".`,
        suggest(
          id,
          all.map((known) => known.id),
        ),
      );
    }
    print(rule ? ruleText(rule, ruleSet) : ruleListText(all));
  });
}
