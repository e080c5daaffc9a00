import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { contains } from '../core/base/paths.js';
import type { Platform } from '../core/base/platform.js';
import { contentAt, type Stored } from './git.js';
import { forwardSlashes, nodePlatform } from './platform.js';

/** A folder that holds what `input` held. */
export interface PastFolder {
  input: string;
  folder: string;
}

/** What differs from a revision: where git keeps each file that was there, or null for one that was not. */
export interface PastRevision {
  files: Map<string, Stored | null>;
  /** Seconds that git may take over one. */
  timeout: number;
}

/** The files as they were at the base, as plain data for a worker. All paths are real and absolute. */
export interface Past {
  /** Tells one run's from the next. */
  id: string;
  source: PastFolder | PastRevision;
  /** Files that are read as they are today: the settings, and models that they name and the base lacks. */
  today: string[];
}

/** A path with its links followed as far as it exists. */
export function realOf(path: string): string {
  const absolute = resolve(path);
  return existsSync(absolute) || absolute === dirname(absolute)
    ? realpathSync(absolute)
    : join(realOf(dirname(absolute)), basename(absolute));
}

const holds = (folder: string, path: string): boolean => contains(forwardSlashes(folder), forwardSlashes(path));

/** Where the folder keeps a file of the input; undefined for one that is outside the input. */
export function placeIn({ input, folder }: PastFolder, path: string): string | undefined {
  const own = holds(input, resolve(path)) ? resolve(path) : join(realOf(dirname(path)), basename(path));
  return holds(input, own) ? join(folder, relative(input, own)) : undefined;
}

type Files = Pick<Platform, 'stat' | 'list' | 'read'>;

function folderFiles(source: PastFolder): Files {
  const { input, folder } = source;
  const at = (path: string): string => placeIn(source, path) ?? path;
  return {
    stat(path) {
      const stats = nodePlatform.stat(at(path));
      if (!stats || !holds(folder, stats.realPath)) return stats;
      return { ...stats, realPath: forwardSlashes(join(input, relative(folder, stats.realPath))) };
    },
    list: (path) => nodePlatform.list(at(path)),
    read: (path) => nodePlatform.read(at(path)),
  };
}

function revisionFiles({ files, timeout }: PastRevision): Files {
  /** The names that each folder had, of those that differ. A deleted folder is known only here. */
  const folders = new Map<string, Set<string>>();
  for (const [file, stored] of files)
    for (let path = file; stored && path !== dirname(path); path = dirname(path))
      folders.set(dirname(path), (folders.get(dirname(path)) ?? new Set<string>()).add(basename(path)));
  let last: { path: string; bytes: Uint8Array<ArrayBuffer> } | undefined;
  const content = (path: string, stored: Stored): Uint8Array<ArrayBuffer> => {
    if (last?.path !== path) last = { path, bytes: contentAt(stored, path, timeout) };
    return last.bytes;
  };
  return {
    stat(path) {
      const real = realOf(path);
      const [stored, realPath] = [files.get(real), forwardSlashes(real)];
      if (stored === undefined)
        return nodePlatform.stat(path) ?? (folders.has(real) ? { realPath, size: 0, isFile: false } : undefined);
      if (stored === null) return undefined;
      return {
        realPath,
        isFile: true,
        // A search of a folder asks after every file, and must not fetch each from Git LFS.
        get size() {
          return content(real, stored).length;
        },
      };
    },
    list(path) {
      const real = realOf(path);
      const names = existsSync(real)
        ? nodePlatform.list(real).filter((name) => files.get(join(real, name)) !== null)
        : [];
      return [...new Set([...names, ...(folders.get(real) ?? [])])];
    },
    read(path) {
      const real = realOf(path);
      const stored = files.get(real);
      return stored ? content(real, stored) : nodePlatform.read(path);
    },
  };
}

/** The machine as it was at the base. Every file keeps its path, so settings and side files apply as they do today. */
export function platformAt({ source, today }: Past): Platform {
  const past = 'folder' in source ? folderFiles(source) : revisionFiles(source);
  const current = new Set(today);
  const filesFor = (path: string): Files =>
    current.has(resolve(path)) || basename(path) === '.git' ? nodePlatform : past;
  return {
    ...nodePlatform,
    stat: (path) => filesFor(path).stat(path),
    list: (path) => past.list(path),
    read: (path) => filesFor(path).read(path),
  };
}
