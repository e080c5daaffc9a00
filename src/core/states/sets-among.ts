import { resolve } from 'pathe';
import type { StateSet } from './state-set.js';

/** A set belongs to each run that has one of its files. One that has no files belongs to all, or it would fail in none. */
export function setsAmong(sets: StateSet[], paths: string[], cwd: string): StateSet[] {
  const given = new Set(paths.map((path) => resolve(cwd, path)));
  return sets.filter(({ files }) => files.length === 0 || files.some((file) => given.has(file)));
}
