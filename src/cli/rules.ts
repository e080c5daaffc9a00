import type { Command } from 'commander';

export function addRules(program: Command): void {
  program
    .command('rules')
    .description('list the rules, or explain one')
    .argument('[id]', 'a rule’s id')
    .option('--config <file>', 'config file, for its plugins and severities')
    .option('--rules <name-or-file>', 'rule set: recommended, strict, mocap, or a file')
    .action(async (id: string | undefined, flags: { config?: string; rules?: string }) => {
      const { explainRules } = await import('../gate/explain.js');
      console.log(await explainRules(id, flags));
    });
}
