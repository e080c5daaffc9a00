import { dirname, relative, resolve } from 'pathe';
import { MotionQcError } from '../../core/base/errors.js';
import { displayPath } from '../../core/base/paths.js';
import { recipeFault } from '../../core/build/recipe-fault.js';
import type { BuildResult, BuiltOutput, Measured } from '../../core/build/results.js';
import type { Tier } from '../../core/build/settings.js';
import type { Recipe } from '../../core/commands/build/recipe.js';
import { exportFormatOf } from '../../core/export/result.js';
import { ENDINGS_HINT, refuseOverwrite } from '../output.js';
import { isDirectory, nodePlatform } from '../platform.js';

/** A file that a recipe writes: a tier, or the file of clips. */
export interface Output {
  name: string;
  /** The place of its path in the recipe. */
  key: string;
  /** From the working folder. */
  path: string;
  tier: Tier;
  isTier: boolean;
}

/** The nearest path at or above this one that exists. */
export function nearestExisting(path: string): string {
  return nodePlatform.stat(path) || path === dirname(path) ? path : nearestExisting(dirname(path));
}

function vetPlace({ key, path, tier }: Output, folder: string): void {
  if (!/\.(glb|vrm|fbx|bvh)$/i.test(path))
    throw recipeFault(key, `${tier.out} is in no format that motionqc writes.`, `${ENDINGS_HINT}.`);
  if (tier.meshopt && exportFormatOf(path))
    throw recipeFault(key, `${tier.out} cannot hold "meshopt", which is for GLB.`, 'Remove "meshopt" from it.');
  if (isDirectory(path)) throw recipeFault(key, `${tier.out} is a folder.`, 'Give the path of a file.');
  const above = nearestExisting(dirname(resolve(path)));
  if (!isDirectory(above))
    throw recipeFault(key, `${relative(folder, above)} is a file, and not a folder.`, 'Choose another place.');
}

/** The tiers, then the file of clips. `folder` is the recipe's. */
export function outputsOf({ tiers, clipsOut }: Recipe, folder: string): Output[] {
  const outputs = [
    ...Object.entries(tiers).map(([name, tier]) => ({ name, key: `tiers.${name}.out`, tier, isTier: true })),
    ...(clipsOut ? [{ name: 'clips', key: 'clipsOut', tier: clipsOut, isTier: false }] : []),
  ].map((output) => ({ ...output, path: displayPath(nodePlatform.cwd(), resolve(folder, output.tier.out)) }));
  for (const output of outputs) {
    vetPlace(output, folder);
    // Some disks take two letter cases for one file.
    const first = outputs.find((other) => other.path.toLowerCase() === output.path.toLowerCase());
    if (first !== output)
      throw recipeFault(output.key, `${first?.key} is written to ${output.tier.out} too.`, 'Give each its own path.');
  }
  return outputs;
}

export async function refuseInputs(outputs: Output[], inputs: string[]): Promise<void> {
  for (const { key, path, tier } of outputs) {
    await refuseOverwrite([path], inputs).catch(() => {
      throw new MotionQcError(
        'OUTPUT_IS_INPUT',
        `The recipe’s ${key}: ${tier.out} is one of the inputs, and inputs are never overwritten.`,
        'Write to a folder that no path or glob of the recipe takes in, such as dist/.',
      );
    });
  }
}

type Outcome = Pick<BuiltOutput, 'verdict' | 'status' | 'error'> & { measured?: Measured };

/** The outputs as a build's result lists them. `outcomes` has one entry for each. */
export function describeOutputs(outputs: Output[], outcomes: Outcome[]): Pick<BuildResult, 'tiers' | 'clipFile'> {
  const all = outputs.map(({ name, path }, at): BuiltOutput => {
    const { measured, ...outcome } = outcomes[at];
    const { costs, steps, movedMillimetres } = measured ?? {};
    return { name, output: path, ...outcome, costs, steps, movedMillimetres };
  });
  return { tiers: all.filter((_, at) => outputs[at].isTier), clipFile: all.find((_, at) => !outputs[at].isTier) };
}
