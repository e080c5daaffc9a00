import { readdirSync } from 'node:fs';
import { dirname, join } from 'pathe';
import { contains, SKIPPED } from '../core/base/paths.js';
import { repositoryOf } from './git.js';
import { isDirectory } from './platform.js';

export interface Game {
  engine: 'Godot' | 'Unity' | 'Unreal';
  /** The absolute path of its project. */
  folder: string;
}

/** Levels of folders under the working one in which a project is looked for. */
const DEPTH = 3;

function gameAt(folder: string): Game | undefined {
  const names = readdirSync(folder);
  if (names.includes('project.godot')) return { engine: 'Godot', folder };
  // Many repositories hold only the Assets folder, which a .meta in it tells from any other of that name.
  const assets = isDirectory(join(folder, 'Assets')) ? readdirSync(join(folder, 'Assets')) : [];
  if (names.includes('ProjectSettings') || assets.some((name) => name.endsWith('.meta')))
    return { engine: 'Unity', folder };
  return names.some((name) => name.endsWith('.uproject')) ? { engine: 'Unreal', folder } : undefined;
}

function gamesUnder(folder: string, depth: number): Game[] {
  const own = gameAt(folder);
  if (own || depth === 0) return own ? [own] : [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !SKIPPED.test(entry.name))
    .flatMap(({ name }) => gamesUnder(join(folder, name), depth - 1));
}

/** The project that a folder holds, or lies in within its repository. Of several, the folder itself stands for them all. */
export function findGame(folder: string): Game | undefined {
  const [first, second] = gamesUnder(folder, DEPTH);
  if (first) return second ? { ...first, folder } : first;
  return gameAround(folder, repositoryOf(folder) ?? folder);
}

/** The project that a file or folder lies in, looked for up to the folder `top`. */
export function gameAround(path: string, top: string): Game | undefined {
  const parent = dirname(path);
  if (parent === path || !contains(top, parent)) return undefined;
  return (isDirectory(parent) ? gameAt(parent) : undefined) ?? gameAround(parent, top);
}
