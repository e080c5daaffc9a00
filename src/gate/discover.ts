import { statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { glob } from 'tinyglobby';
import { MotionQcError } from '../base/errors.js';
import { MODEL_EXTENSIONS } from '../formats/read.js';
import type { Config } from './config.js';
import { forwardSlashes, matchesPath } from './settings.js';

const IS_MODEL = new RegExp(`\\.(${MODEL_EXTENSIONS.join('|')})$`, 'i');

/** A path as reports show it: from the working folder, with forward slashes; absolute if it lies outside. */
export function displayPath(path: string): string {
  const way = relative(process.cwd(), path);
  return forwardSlashes(way.startsWith('..') ? resolve(path) : way);
}

async function expand(input: string): Promise<string[]> {
  const stats = statSync(input, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory()) return [input];
  // macOS leaves "._name" and __MACOSX in archives; hidden files are skipped with them.
  const options = { absolute: true, ignore: ['**/node_modules/**', '**/__MACOSX/**'], expandDirectories: false };
  const found = stats
    ? await glob('**', { ...options, cwd: resolve(input) })
    : await glob(forwardSlashes(input), options);
  return found.filter((path) => IS_MODEL.test(path));
}

/** The model files that files, folders and globs stand for, sorted. Each input must match something. */
export async function discover(inputs: readonly string[], ignore: Config['ignore'] = []): Promise<string[]> {
  const hint = `Give files, folders or quoted globs of ${MODEL_EXTENSIONS.map((extension) => `.${extension}`).join(', ')} files.`;
  const paths = new Set<string>();
  for (const input of inputs) {
    const found = input ? await expand(input) : [];
    if (found.length === 0) throw new MotionQcError('NO_FILES', `No model file matches "${input}".`, hint);
    for (const path of found) paths.add(displayPath(path));
  }
  const kept = [...paths].filter((path) => !ignore.some(({ folder, globs }) => matchesPath(globs, folder, path)));
  if (kept.length > 0) return kept.sort();
  throw new MotionQcError(
    'NO_FILES',
    paths.size > 0 ? 'The config ignores every file given.' : 'No file was given.',
    hint,
  );
}
