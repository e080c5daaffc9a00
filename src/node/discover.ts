import { type Dirent, existsSync, lstatSync, readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { MotionQcError, messageOf } from '../core/base/errors.js';
import { matchesGlob } from '../core/base/globs.js';
import { displayPath, SKIPPED } from '../core/base/paths.js';
import type { Config } from '../core/config/config.js';
import { isIgnored } from '../core/config/settings.js';
import { isBlendName } from '../core/formats/blend.js';
import { isModelName, MODEL_EXTENSIONS } from '../core/formats/read.js';
import { forwardSlashes, isDirectory, nodePlatform } from './platform.js';

/** The models under a folder, to `depth` levels. A link that leads nowhere is listed, so that it fails. */
export function modelsUnder(folder: string, depth = Infinity, isWanted = isModelName, above: string[] = []): string[] {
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
    return isFolder ? modelsUnder(path, depth - 1, isWanted, [...above, real]) : isWanted(path) ? [path] : [];
  });
}

/** The models that an input stands for, and the folder that was searched for them, unless it names a file outright. */
export function expand(input: string): { paths: string[]; folder?: string } {
  if (!input) return { paths: [] };
  if (isDirectory(input)) return { paths: modelsUnder(forwardSlashes(input)), folder: input };
  // Only lstat sees a link that leads nowhere.
  if (existsSync(input) || (isDirectory(dirname(input)) && lstatSync(input, { throwIfNoEntry: false })))
    return { paths: [input] };
  // The search starts in the deepest folder that the glob names outright.
  const steps = input.replaceAll('\\', '/').split('/');
  const named = steps.findIndex((_, at) => !isDirectory(steps.slice(0, at + 1).join('/') || '/'));
  if (named < 0) return expand(steps.join('/'));
  const folder = named === 0 ? '.' : steps.slice(0, named).join('/');
  const glob = steps.slice(named).join('/');
  const depth = glob.includes('**') ? Infinity : steps.length - named;
  const paths = modelsUnder(folder || '/', depth, isBlendName(glob) ? isBlendName : isModelName).filter((path) =>
    matchesGlob(glob, path.slice(folder.length + 1)),
  );
  return { paths, folder: paths.length > 0 ? folder || '/' : undefined };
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

/**
 * The model files that files, folders and globs stand for, less those that the config ignores. Each input must match
 * something. They are sorted, unless they are taken `asListed`: then the inputs keep their order, and a file that is
 * named outright is never ignored.
 */
export function discover(inputs: readonly string[], config: Config, { asListed = false } = {}): string[] {
  vetPaths(inputs);
  const hint = `Give files, folders or quoted globs of ${MODEL_EXTENSIONS.map((extension) => `.${extension}`).join(', ')} files. A .blend must be named, or matched by a glob such as '**/*.blend'.`;
  if (inputs.length === 0) throw new MotionQcError('NO_FILES', 'No file was given.', hint);
  const kept = inputs.flatMap((input) => {
    const { paths, folder } = expand(input);
    if (paths.length === 0) throw new MotionQcError('NO_FILES', `No model file matches "${input}".`, hint);
    const shown = paths.map((path) => displayPath(nodePlatform.cwd(), forwardSlashes(path))).sort();
    return asListed && folder === undefined ? shown : shown.filter((path) => !isIgnored(config, path));
  });
  if (kept.length === 0)
    throw new MotionQcError('NO_FILES', 'The config ignores every file given.', 'Give others, or change its "ignore".');
  return [...new Set(asListed ? kept : kept.sort())];
}

export function oneFile(input: string, config: Config): string {
  const paths = discover([input], config, { asListed: true });
  if (paths.length === 1) return paths[0];
  throw new MotionQcError(
    'USAGE',
    `"${input}" stands for ${paths.length} files, and one is wanted.`,
    'Name a single file.',
  );
}
