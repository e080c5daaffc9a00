import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { DEFAULT_DIFF_OUT } from '../core/commands/diff/options.js';
import { DEFAULT_OUT } from '../core/commands/option-groups.js';

/**
 * A command line that is refused never reaches its command, and the earlier report would pass for its result. The line
 * is read again loosely, since the parser stops at its first fault.
 */
export async function withdrawReport(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, strict: false, options: { out: { type: 'string', short: 'o' } } });
  const [command, ...inputs] = positionals;
  if (!['check', 'merge', 'build', 'diff'].includes(command) || values.out === true) return;
  const { buildFolderOf, ReportFolder } = await import('../node/report-folder.js');
  const recipe = inputs.find((input) => /\.jsonc?$/i.test(input));
  const usual =
    command === 'build' ? recipe && buildFolderOf(recipe) : command === 'diff' ? DEFAULT_DIFF_OUT : DEFAULT_OUT;
  const out = values.out || usual;
  const isInput = command === 'merge' && inputs.some((input) => out && resolve(input) === resolve(out));
  if (out && !isInput) new ReportFolder(out, command === 'diff' ? 'diff' : 'check').clear();
}
