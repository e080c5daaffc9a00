import { existsSync } from 'node:fs';
import { basename, dirname, extname, join, parse, relative, resolve } from 'pathe';
import { MotionQcError } from '../../core/base/errors.js';
import { nearestOf } from '../../core/base/json.js';
import { displayPath } from '../../core/base/paths.js';
import { recipeFault } from '../../core/build/recipe-fault.js';
import type { AssemblyJob, Input } from '../../core/commands/build/assemble.js';
import { type ClipEntry, type Recipe, readRecipe } from '../../core/commands/build/recipe.js';
import type { Config } from '../../core/config/config.js';
import { isIgnored } from '../../core/config/settings.js';
import { discover, expand, modelsUnder } from '../discover.js';
import { isDirectory, nodePlatform } from '../platform.js';
import { nearestExisting, type Output, outputsOf } from './outputs.js';
import { withoutBuilt } from './receipts.js';

/** A recipe with its files found. */
export interface Plan extends Pick<AssemblyJob, 'body' | 'parts'> {
  /** The recipe's own, from the working folder. */
  path: string;
  recipe: Recipe;
  clips: { key: string; entry: ClipEntry; sources: Input[] }[];
  /** The tiers, then the file of clips. */
  outputs: Output[];
  /** Every model that is read, each once. */
  inputs: Input[];
}

const MORPH_LISTS = ['.morphs.json', '.morphs.txt'];
/** Levels of folders, from the last that exists, in which a near name is looked for. */
const NEAR_DEPTH = 3;

function missingFile(key: string, folder: string, written: string): MotionQcError {
  const existing = nearestExisting(dirname(resolve(folder, written)));
  const near = isDirectory(existing) ? existing : dirname(existing);
  const paths = modelsUnder(near, near === dirname(near) ? 1 : NEAR_DEPTH).map((path) => relative(folder, path));
  // What is nearest to a glob is another glob.
  const choices = written.includes('*') ? paths.map((path) => join(dirname(path), `*${extname(path)}`)) : paths;
  return recipeFault(
    key,
    `no model file matches "${written}".`,
    `Paths start from the recipe’s folder.${nearestOf(written, choices)}`,
  );
}

/** The models that a path or glob stands for. A glob leaves out what the config ignores, and what builds have written. */
async function findModels(
  config: Config,
  key: string,
  field: string,
  folder: string,
  written: string,
): Promise<Input[]> {
  const pattern = resolve(folder, written);
  const matched = expand(pattern);
  if (matched.paths.length === 0) throw missingFile(field, folder, written);
  if (matched.folder && matched.paths.every((path) => isIgnored(config, path)))
    throw recipeFault(
      field,
      `the config ignores every file of "${written}".`,
      'Name each file, or change its "ignore".',
    );
  const found = discover([pattern], config, { asListed: true });
  const paths = matched.folder ? await withoutBuilt(found) : found;
  if (paths.length === 0) throw missingFile(field, folder, written);
  return paths.map((path) => ({
    key,
    path,
    shown: relative(folder, resolve(path)),
    morphList: MORPH_LISTS.map((ending) => join(dirname(path), parse(path).name + ending)).find(existsSync),
  }));
}

export async function planBuild(file: string, config: Config): Promise<Plan> {
  const folder = dirname(resolve(file));
  if (!nodePlatform.stat(file)?.isFile) {
    const beside = isDirectory(folder) ? nodePlatform.list(folder).filter((name) => /\.jsonc?$/i.test(name)) : [];
    throw new MotionQcError(
      'RECIPE_INVALID',
      `There is no recipe at ${file}.`,
      `Draft one with "motionqc init --recipe FOLDER".${nearestOf(basename(file), beside)}`,
    );
  }
  const recipe = readRecipe(nodePlatform, file);
  const [body, ...others] = await findModels(config, 'body', 'body', folder, recipe.body);
  if (others.length > 0)
    throw recipeFault(
      'body',
      `"${recipe.body}" stands for ${others.length + 1} files.`,
      'Name one, and list the others under "parts".',
    );

  const parts: Plan['parts'] = [];
  for (const [at, entry] of (recipe.parts ?? []).entries())
    for (const input of await findModels(config, `parts.${at}`, `parts.${at}.file`, folder, entry.file))
      if (input.path !== body.path || nodePlatform.stat(resolve(folder, entry.file))?.isFile)
        parts.push({ ...input, entry });
  const clips: Plan['clips'] = recipe.clips ? [] : [{ key: 'body', entry: { from: recipe.body }, sources: [body] }];
  for (const [at, entry] of (recipe.clips ?? []).entries())
    clips.push({
      key: `clips.${at}`,
      entry,
      sources: await findModels(config, `clips.${at}`, `clips.${at}.from`, folder, entry.from),
    });

  const all = [body, ...parts, ...clips.flatMap(({ sources }) => sources)];
  const inputs = [...new Map(all.map((input) => [input.path, input])).values()];
  return {
    path: displayPath(nodePlatform.cwd(), resolve(file)),
    recipe,
    body,
    parts,
    clips,
    inputs,
    outputs: outputsOf(recipe, folder),
  };
}
