import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import pLimit from 'p-limit';
import { isRunError } from '../../core/base/errors.js';
import type { CheckOptions } from '../../core/commands/check/options.js';
import type { Listing } from '../../core/engines/project-files.js';
import { cacheFor } from '../cache.js';
import { hashOfModel } from '../dependencies.js';
import type { Pool } from '../pool.js';
import { counter } from './progress.js';

interface Question<Answer> {
  /** Names the stage, and its entry in the cache. */
  name: string;
  /** Stands for all that the answer depends on. */
  keyOf(path: string): Promise<string | null>;
  ask(path: string): Promise<Answer>;
}

/**
 * One small fact about each of many files, by absolute path. They are cached together, so that a warm run reads one
 * entry. A file that hangs or crashes its thread gives no answer, and its own check says so.
 */
export async function survey<Answer>(
  { name, keyOf, ask }: Question<Answer>,
  paths: string[],
  options: CheckOptions,
  pool: Pool,
): Promise<Map<string, Answer>> {
  const cache = paths.length > 0 ? cacheFor(options) : undefined;
  const kept = (await cache?.get<Map<string, { key: string | null; answer: Answer }>>(name, '')) ?? new Map();
  const keys = await pLimit(4).map(paths, (path) => (cache ? keyOf(path) : null));
  const due = [...paths.entries()].filter(([at, path]) => !keys[at] || kept.get(path)?.key !== keys[at]);
  const onDone = counter(name, due.length, options);
  await pLimit(pool.size + 2).map(due, async ([at, path]) => {
    try {
      kept.set(path, { key: keys[at], answer: await ask(path) });
    } catch (error) {
      if (isRunError(error)) throw error;
      kept.delete(path);
    }
    onDone(basename(path));
  });
  if (due.length > 0) await cache?.set(name, '', new Map([...kept].filter(([path]) => existsSync(path))));
  return new Map(paths.flatMap((path) => (kept.has(path) ? [[path, kept.get(path).answer]] : [])));
}

/** What each model says of itself, at a small part of the cost of reading it. */
export async function listModels(paths: string[], options: CheckOptions, pool: Pool): Promise<Map<string, Listing>> {
  const ask = (path: string): Promise<Listing> => pool.run('list', { model: path });
  const listed = await survey({ name: 'listing', keyOf: hashOfModel, ask }, paths, options, pool);
  return new Map(paths.map((path) => [path, listed.get(path) ?? `${basename(path)} cannot be read`]));
}
