import { isAbsolute, relative, resolve } from 'pathe';

/** A path as reports show it: from the working folder, with forward slashes; absolute if it lies outside. */
export function displayPath(cwd: string, path: string): string {
  const absolute = resolve(cwd, path);
  return contains(cwd, absolute) ? relative(cwd, absolute) : absolute;
}

/** Whether an absolute path is `folder` or lies under it. */
export function contains(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith('../') && !isAbsolute(way);
}

/** Equal for paths that name one file on the systems where most games are made. */
export const looseKey = (path: string): string => path.normalize().toLowerCase();

/** Names that a search of a folder passes over. macOS leaves "._name" and __MACOSX in archives. */
export const SKIPPED = /^(\.|node_modules$|__MACOSX$)/;
