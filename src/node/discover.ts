import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { glob } from 'tinyglobby';
import { MotionQcError } from '../core/base/errors.js';
import { displayPath } from '../core/base/paths.js';
import { isModelName, MODEL_EXTENSIONS } from '../core/formats/read.js';
import type { Config } from '../core/judge/config.js';
import { isIgnored } from '../core/judge/settings.js';
import { forwardSlashes, nodePlatform } from './platform.js';

async function expand(input: string): Promise<string[]> {
  const stats = statSync(input, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory()) return [input];
  // macOS leaves "._name" and __MACOSX in archives; hidden files are skipped with them.
  const options = { absolute: true, ignore: ['**/node_modules/**', '**/__MACOSX/**'], expandDirectories: false };
  const found = stats
    ? await glob('**', { ...options, cwd: resolve(input) })
    : await glob(forwardSlashes(input), options);
  return found.filter((path) => isModelName(path));
}

/** Callers in plain JavaScript may pass anything. */
export function vetPaths(inputs: readonly unknown[]): void {
  if (inputs.every((input) => typeof input === 'string')) return;
  throw new MotionQcError(
    'USAGE',
    'An input is not a path.',
    'Give the inputs as strings, and the options after them.',
  );
}

/** The model files that files, folders and globs stand for, sorted. Each input must match something. */
export async function discover(inputs: readonly string[], config?: Config): Promise<string[]> {
  vetPaths(inputs);
  const hint = `Give files, folders or quoted globs of ${MODEL_EXTENSIONS.map((extension) => `.${extension}`).join(', ')} files.`;
  const paths = new Set<string>();
  for (const input of inputs) {
    const found = input ? await expand(input) : [];
    if (found.length === 0) throw new MotionQcError('NO_FILES', `No model file matches "${input}".`, hint);
    for (const path of found) paths.add(displayPath(nodePlatform.cwd(), forwardSlashes(path)));
  }
  const kept = [...paths].filter((path) => !config || !isIgnored(config, path));
  if (kept.length > 0) return kept.sort();
  throw new MotionQcError(
    'NO_FILES',
    paths.size > 0 ? 'The config ignores every file given.' : 'No file was given.',
    hint,
  );
}

export async function oneFile(input: string): Promise<string> {
  const paths = await discover([input]);
  if (paths.length === 1) return paths[0];
  throw new MotionQcError(
    'USAGE',
    `"${input}" stands for ${paths.length} files, and one is wanted.`,
    'Name a single file.',
  );
}
