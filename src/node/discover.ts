import { type Dirent, existsSync, lstatSync, readdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { MotionQcError, messageOf } from '../core/base/errors.js';
import { matchesGlob } from '../core/base/globs.js';
import { displayPath, SKIPPED } from '../core/base/paths.js';
import { isModelName, MODEL_EXTENSIONS } from '../core/formats/read.js';
import type { Config } from '../core/judge/config.js';
import { isIgnored } from '../core/judge/settings.js';
import { forwardSlashes, nodePlatform } from './platform.js';

/** The models under a folder, to `depth` levels. A link that leads nowhere is listed, so that it fails. */
export function modelsUnder(folder: string, depth = Infinity, above: string[] = []): string[] {
  const real = nodePlatform.stat(folder)?.realPath;
  if (depth < 1 || !real || above.includes(real)) return [];
  let entries: Dirent[];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    throw new MotionQcError('NO_FILES', `Could not list ${folder}: ${messageOf(error)}`, 'Check its permissions.');
  }
  return entries.flatMap((entry) => {
    const path = `${folder.replace(/\/$/, '')}/${entry.name}`;
    if (SKIPPED.test(entry.name)) return [];
    const isFolder = entry.isDirectory() || (entry.isSymbolicLink() && isDirectory(path));
    return isFolder ? modelsUnder(path, depth - 1, [...above, real]) : isModelName(path) ? [path] : [];
  });
}

export const isDirectory = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

function expand(input: string): string[] {
  if (isDirectory(input)) return modelsUnder(forwardSlashes(input));
  // Only lstat sees a link that leads nowhere.
  if (existsSync(input) || (isDirectory(dirname(input)) && lstatSync(input, { throwIfNoEntry: false }))) return [input];
  // The search starts in the deepest folder that the glob names outright.
  const steps = input.replaceAll('\\', '/').split('/');
  const named = steps.findIndex((_, at) => !isDirectory(steps.slice(0, at + 1).join('/') || '/'));
  if (named < 0) return modelsUnder(steps.join('/'));
  const folder = named === 0 ? '.' : steps.slice(0, named).join('/');
  const glob = steps.slice(named).join('/');
  const depth = glob.includes('**') ? Infinity : steps.length - named;
  return modelsUnder(folder || '/', depth).filter((path) => matchesGlob(glob, path.slice(folder.length + 1)));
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
    const found = input ? expand(input) : [];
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
