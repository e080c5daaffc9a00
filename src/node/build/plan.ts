import { existsSync } from 'node:fs';
import { basename, dirname, join, parse, relative, resolve } from 'pathe';
import { MotionQcError } from '../../core/base/errors.js';
import { nearestOf } from '../../core/base/json.js';
import { displayPath } from '../../core/base/paths.js';
import { recipeFault } from '../../core/build/recipe-fault.js';
import type { Tier } from '../../core/build/settings.js';
import type { AssemblyJob, Input } from '../../core/operations/build-assemble.js';
import { type ClipEntry, type Recipe, readRecipe } from '../../core/operations/build-recipe.js';
import { discover, isDirectory, modelsUnder } from '../discover.js';
import { nodePlatform } from '../platform.js';
import { readBuildReceipt } from './receipts.js';

export interface Output {
  name: string;
  key: string;
  /** From the working folder. */
  path: string;
  tier: Tier;
  isTier: boolean;
}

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

const fromCwd = (path: string): string => displayPath(nodePlatform.cwd(), path);

function missingFile(key: string, folder: string, written: string): MotionQcError {
  let near = dirname(resolve(folder, written));
  while (!isDirectory(near)) near = dirname(near);
  const choices = modelsUnder(near, near === dirname(near) ? 1 : NEAR_DEPTH).map((path) => relative(folder, path));
  return recipeFault(
    key,
    `no model file matches "${written}".`,
    `Paths start from the recipe’s folder.${nearestOf(written, choices)}`,
  );
}

/** The models that a path or glob stands for. A glob leaves out what builds have written. */
async function findModels(key: string, field: string, folder: string, written: string): Promise<Input[]> {
  const pattern = resolve(folder, written);
  const isNamed = nodePlatform.stat(pattern)?.isFile;
  const found = await discover([pattern]).catch(() => []);
  const paths = found.filter((path) => isNamed || !readBuildReceipt(path));
  if (paths.length === 0) throw missingFile(field, folder, written);
  return paths.map((path) => ({
    key,
    path,
    shown: relative(folder, resolve(path)),
    morphList: MORPH_LISTS.map((ending) => join(dirname(path), parse(path).name + ending)).find(existsSync),
  }));
}

function outputsOf({ tiers, clipsOut }: Recipe, folder: string): Output[] {
  const outputs = [
    ...Object.entries(tiers).map(([name, tier]) => ({ name, key: `tiers.${name}.out`, tier, isTier: true })),
    ...(clipsOut ? [{ name: 'clips', key: 'clipsOut', tier: clipsOut, isTier: false }] : []),
  ].map((output) => ({ ...output, path: fromCwd(resolve(folder, output.tier.out)) }));
  for (const output of outputs) {
    const { key, path, tier } = output;
    if (!/\.(glb|vrm)$/i.test(path))
      throw recipeFault(key, `the result is a GLB, and this names ${tier.out}.`, 'Give a path that ends in .glb.');
    if (isDirectory(path)) throw recipeFault(key, `${tier.out} is a folder.`, 'Give the path of a file.');
    const first = outputs.find((other) => other.path.toLowerCase() === path.toLowerCase());
    if (first !== output)
      throw recipeFault(key, `${first?.key} is written to ${tier.out} too.`, 'Give each a path of its own.');
  }
  return outputs;
}

export async function planBuild(file: string): Promise<Plan> {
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
  const [body, ...others] = await findModels('body', 'body', folder, recipe.body);
  if (others.length > 0)
    throw recipeFault(
      'body',
      `"${recipe.body}" stands for ${others.length + 1} files.`,
      'Name one, and list the others under "parts".',
    );

  const parts: Plan['parts'] = [];
  for (const [at, entry] of (recipe.parts ?? []).entries())
    for (const input of await findModels(`parts.${at}`, `parts.${at}.file`, folder, entry.file))
      if (input.path !== body.path || nodePlatform.stat(resolve(folder, entry.file))?.isFile)
        parts.push({ ...input, entry });
  const clips: Plan['clips'] = recipe.clips ? [] : [{ key: 'body', entry: { from: recipe.body }, sources: [body] }];
  for (const [at, entry] of (recipe.clips ?? []).entries())
    clips.push({
      key: `clips.${at}`,
      entry,
      sources: await findModels(`clips.${at}`, `clips.${at}.from`, folder, entry.from),
    });

  const all = [body, ...parts, ...clips.flatMap(({ sources }) => sources)];
  const inputs = [...new Map(all.map((input) => [input.path, input])).values()];
  return { path: fromCwd(resolve(file)), recipe, body, parts, clips, inputs, outputs: outputsOf(recipe, folder) };
}
