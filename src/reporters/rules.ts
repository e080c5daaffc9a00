import type { RuleDescription } from '../core/commands/rules/result.js';

export function ruleListText(rules: RuleDescription[]): string {
  return [
    ...rules.map(({ id, severity, summary }) => `${id.padEnd(20)} ${severity.padEnd(8)} ${summary}`),
    '',
    '"auto": the rule blocks what is plainly broken and warns of the rest. "motionqc rules <id>" says more.',
  ].join('\n');
}

export function ruleText(
  { id, summary, reports, blocks, severity, options, repairs }: RuleDescription,
  ruleSet: string,
): string {
  const own = options.map(
    ({ name, value, description }) => `  ${name} = ${JSON.stringify(value) ?? 'not set'}\n      ${description}`,
  );
  return [
    `${id}: ${summary}`,
    '',
    `Reports   ${reports}`,
    `Blocks    ${blocks}`,
    `Severity  ${severity} in ${ruleSet}`,
    ...(repairs.length > 0 ? [`Repair    motionqc fix --only ${repairs.join(',')}`] : []),
    ...(own.length > 0 ? ['', 'Options (lengths are for a 1.75 m character and scale with its size):', ...own] : []),
  ].join('\n');
}
