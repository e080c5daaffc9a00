import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join, relative } from 'pathe';
import { MotionQcError } from '../../core/base/errors.js';
import { vetOptions } from '../../core/base/options.js';
import { DEFAULT_DIFF_OUT } from '../../core/commands/diff/options.js';
import { INIT_OPTIONS, type InitOptions, MOST_MODELS } from '../../core/commands/init/options.js';
import { DEFAULT_CACHE, DEFAULT_OUT } from '../../core/commands/option-groups.js';
import { CONFIG_NAME, configPlaces } from '../../core/config/places.js';
import type { Declaration } from '../../core/states/declaration.js';
import { modelsUnder } from '../discover.js';
import { findGame, type Game } from '../find-game.js';
import { writeOutput } from '../output.js';
import { packagePath } from '../package.js';
import { nodePlatform } from '../platform.js';
import { ARCHIVE, isInstalledFor, packageFolderOf, writeArchive, writeWorkflow } from '../workflow.js';

const OUTPUT_FOLDERS = [DEFAULT_OUT, DEFAULT_DIFF_OUT, DEFAULT_CACHE];

export interface InitResult {
  path: string;
  written: boolean;
  /** For the config: the names of the state sets that were drafted into it. */
  stateSets?: string[];
  /** For a game's config: its engine, and the folder of its project, which is `isNamed` in the config or needs the flag. */
  game?: { engine: Game['engine']; project: string; isNamed: boolean };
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

async function writeConfig({ inputs = [], sets = true }: InitOptions, game?: Game): Promise<InitResult> {
  const cwd = nodePlatform.cwd();
  // A new config would hide one that is further up.
  const present = configPlaces(nodePlatform, cwd).find(existsSync);
  const project = game && (relative(cwd, game.folder) || '.');
  const isNamed = !present || /"project"\s*:/.test(await readFile(present, 'utf8'));
  const about = game && project && { game: { engine: game.engine, project, isNamed } };
  if (present) return { path: relative(cwd, present), written: false, ...about };
  // An engine has state machines of its own, and a guess from names would only contradict them.
  const stateSets = sets && (!game || inputs.length > 0) ? await draftStateSets(inputs) : {};
  const names = Object.keys(stateSets);
  const template = JSON.parse(await readFile(packagePath('templates', CONFIG_NAME), 'utf8'));
  if (packageFolderOf(cwd) !== cwd) template.$schema = relative(cwd, join(packageFolderOf(cwd), template.$schema));
  if (game && !isInstalledFor(cwd)) template.$schema = undefined;
  await writeOutput(CONFIG_NAME, configText({ ...template, project, ...(names.length > 0 && { stateSets }) }));
  return { path: CONFIG_NAME, written: true, ...about, ...(names.length > 0 && { stateSets: names }) };
}

/**
 * Writes a starting config into the working folder and a workflow at the top of its repository, and git-ignores the
 * report and cache. For a game that has no package.json, it adds the package that the workflow installs. A file that is there is left alone.
 */
export async function init(given: InitOptions = {}): Promise<InitResult[]> {
  const options = vetOptions('init', INIT_OPTIONS, given);
  if (options.blender && (options.recipe !== undefined || options.inputs?.length))
    throw new MotionQcError(
      'USAGE',
      '--blender takes no inputs, and no --recipe.',
      'Run "motionqc init --blender" alone.',
    );
  if (options.blender) return [await (await import('../blender-add-on.js')).writeAddOn()];
  if (options.recipe !== undefined) return [await (await import('../build/draft.js')).writeRecipe(options.recipe)];
  const cwd = nodePlatform.cwd();
  const game = findGame(cwd);
  const config = await writeConfig(options, game);
  const flags = (top: string): string[] => [
    ...(dirname(join(cwd, config.path)) === top ? [] : [`--config=${relative(top, join(cwd, config.path))}`]),
    ...(game && !config.game?.isNamed ? [`--project=${relative(top, game.folder) || '.'}`] : []),
  ];
  const isArchived = game !== undefined && !isInstalledFor(cwd);
  const workflow = await writeWorkflow(cwd, game && { flags, isArchived });
  const needsArchive = isArchived && (await readFile(workflow.path, 'utf8')).includes(ARCHIVE);
  const archive = needsArchive ? [await writeArchive(cwd)] : [];
  // As Latin-1 every byte comes back as it was, whatever the file's own encoding.
  const ignored = existsSync('.gitignore') ? await readFile('.gitignore', 'latin1') : '';
  const missing = OUTPUT_FOLDERS.filter(
    (folder) => !ignored.split(/\r?\n/).some((line) => line.replaceAll('/', '').trim() === folder),
  );
  const added = missing.map((folder) => `${folder}/\n`).join('');
  const extended = `${ignored}${/[^\n]$/.test(ignored) ? '\n' : ''}${added}`;
  if (added) await writeOutput('.gitignore', Buffer.from(extended, 'latin1'));
  return [config, workflow, ...archive, { path: '.gitignore', written: added !== '' }];
}
