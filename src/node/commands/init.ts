import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, relative } from 'pathe';
import { vetOptions } from '../../core/base/options.js';
import { DEFAULT_DIFF_OUT } from '../../core/commands/diff/options.js';
import { INIT_OPTIONS, type InitOptions, MOST_MODELS } from '../../core/commands/init/options.js';
import { DEFAULT_CACHE, DEFAULT_OUT } from '../../core/commands/option-groups.js';
import { CONFIG_NAME, configPlaces } from '../../core/config/config.js';
import type { Declaration } from '../../core/states/declaration.js';
import { modelsUnder } from '../discover.js';
import { writeOutput } from '../output.js';
import { packagePath } from '../package.js';
import { nodePlatform } from '../platform.js';
import { packageFolderOf, writeWorkflow } from '../workflow.js';

const OUTPUT_FOLDERS = [DEFAULT_OUT, DEFAULT_DIFF_OUT, DEFAULT_CACHE];

export interface InitResult {
  path: string;
  written: boolean;
  /** For the config: the names of the state sets that were drafted into it. */
  stateSets?: string[];
  /** For a recipe: the models that it has no place for. */
  leftOut?: { path: string; reason: string }[];
}

async function draftStateSets(inputs: string[]): Promise<Record<string, Declaration>> {
  const paths = inputs.length > 0 ? inputs : modelsUnder('.');
  if (paths.length === 0 || (inputs.length === 0 && paths.length > MOST_MODELS)) return {};
  const [{ inspect }, { draftSets }] = await Promise.all([
    import('./inspect.js'),
    import('../../core/commands/init/draft-sets.js'),
  ]);
  return draftSets((await inspect(paths)).files);
}

/** JSON with each of a set's states and transitions on one line, as people write them. */
function configText(config: object): string {
  const text = JSON.stringify(config, null, 2);
  return `${text.replace(/^( {8}.*\{)\n((?: {10}.*\n)+) {8}\}/gm, (_, head, lines) => `${head} ${lines.replace(/\n */g, ' ').trim()} }`)}\n`;
}

async function writeConfig({ inputs = [], sets = true }: InitOptions): Promise<InitResult> {
  const cwd = nodePlatform.cwd();
  // A new config would hide one that is further up.
  const present = configPlaces(nodePlatform, cwd).find(existsSync);
  if (present) return { path: relative(cwd, present), written: false };
  const stateSets = sets ? await draftStateSets(inputs) : {};
  const names = Object.keys(stateSets);
  const template = JSON.parse(await readFile(packagePath('templates', CONFIG_NAME), 'utf8'));
  if (packageFolderOf(cwd) !== cwd) template.$schema = relative(cwd, join(packageFolderOf(cwd), template.$schema));
  await writeOutput(CONFIG_NAME, configText(names.length > 0 ? { ...template, stateSets } : template));
  return { path: CONFIG_NAME, written: true, ...(names.length > 0 && { stateSets: names }) };
}

/**
 * Writes a starting config into the working folder and a workflow at the top of its repository, and git-ignores the
 * report and cache. A file that is there is left alone.
 */
export async function init(given: InitOptions = {}): Promise<InitResult[]> {
  const options = vetOptions('init', INIT_OPTIONS, given);
  if (options.recipe !== undefined) return [await (await import('../build/draft.js')).writeRecipe(options.recipe)];
  const config = await writeConfig(options);
  const workflow = await writeWorkflow(nodePlatform.cwd());
  // As Latin-1 every byte comes back as it was, whatever the file's own encoding.
  const ignored = existsSync('.gitignore') ? await readFile('.gitignore', 'latin1') : '';
  const missing = OUTPUT_FOLDERS.filter(
    (folder) => !ignored.split(/\r?\n/).some((line) => line.replaceAll('/', '').trim() === folder),
  );
  const added = missing.map((folder) => `${folder}/\n`).join('');
  const extended = `${ignored}${/[^\n]$/.test(ignored) ? '\n' : ''}${added}`;
  if (added) await writeOutput('.gitignore', Buffer.from(extended, 'latin1'));
  return [config, workflow, { path: '.gitignore', written: added !== '' }];
}
