import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { messageOf } from '../../core/base/errors.js';
import { SKIPPED } from '../../core/base/paths.js';
import { isModelName } from '../../core/formats/read.js';
import { modelsUnder } from '../discover.js';
import { isDirectory } from '../platform.js';

/** Milliseconds for which a file's size must hold before it is read. */
const SETTLE = 100;
/** A file that is deleted and made again within this many milliseconds has only changed. */
const REPLACE = 500;
/** Milliseconds between looks at the files that models and settings name, which may be anywhere, or not there yet. */
const POLL = 250;
/** The least milliseconds between sweeps, and the most share of the time that they may take. */
const [SWEEP, SWEEP_SHARE] = [1000, 0.02];

interface Root {
  folder: string;
  /** How many levels below the folder count. */
  depth?: number;
}

function rootOf(input: string): Root {
  if (isDirectory(input)) return { folder: resolve(input) };
  let folder = dirname(resolve(input));
  while (!isDirectory(folder)) folder = dirname(folder);
  const isDeep = input.includes('**') && !existsSync(input);
  return { folder, depth: isDeep ? undefined : relative(folder, input).split(sep).length - 1 };
}

/** Undefined for a file that is not there. */
export function stampOf(path: string): string | undefined {
  const stats = existsSync(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
  return stats && [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join();
}

/**
 * Reports, by absolute path, each model under the inputs that is written or removed, and each file that is polled. The
 * system's events are quick, but a network drive sends none, nor does a folder that was deleted and made again. So a slow
 * sweep looks for what they missed.
 */
export class Watcher {
  /** Resolves once changes are reported. */
  readonly ready: Promise<unknown>;
  readonly #roots: Root[];
  #polled = new Map<string, string | undefined>();
  readonly #polling = setInterval(() => this.look(), POLL);
  readonly #onChange: (path: string) => void;
  readonly #onError: (message: string) => void;
  /** Each model as it was last reported, and as the last sweep found it. */
  readonly #reported: Map<string, string | undefined>;
  #swept: Map<string, string | undefined>;
  #watchers: FSWatcher[];
  #sweeping: NodeJS.Timeout;

  constructor(inputs: string[], onChange: (path: string) => void, onError: (message: string) => void) {
    this.#onChange = onChange;
    this.#onError = onError;
    this.#roots = [...new Map(inputs.map(rootOf).map((root) => [JSON.stringify(root), root])).values()];
    this.#swept = this.#stamps() ?? new Map();
    this.#reported = new Map(this.#swept);
    this.#watchers = this.#roots.map((root) => this.#listen(root));
    this.ready = Promise.all(this.#watchers.map((watcher) => once(watcher, 'ready').catch(() => {})));
    this.#sweeping = setTimeout(() => this.#sweep(), SWEEP);
  }

  /** Polls these files, in place of those before. */
  poll(paths: string[]): void {
    // Stamped at once: `watchFile` takes its first look later, and misses a write that comes before it.
    this.#polled = new Map(
      paths.map((path) => [path, this.#polled.has(path) ? this.#polled.get(path) : stampOf(path)]),
    );
  }

  alsoPoll(paths: string[]): void {
    this.poll([...this.#polled.keys(), ...paths]);
  }

  async close(): Promise<void> {
    clearTimeout(this.#sweeping);
    clearInterval(this.#polling);
    await Promise.all(this.#watchers.map((watcher) => watcher.close()));
  }

  /** Reports the polled files that have changed, without waiting for the next look. */
  look(): void {
    for (const [path, stamp] of this.#polled) {
      const now = stampOf(path);
      if (now === stamp) continue;
      this.#polled.set(path, now);
      this.#onChange(path);
    }
  }

  #listen({ folder, depth }: Root): FSWatcher {
    return watch(folder, {
      depth,
      ignoreInitial: true,
      ignorePermissionErrors: true,
      atomic: REPLACE,
      awaitWriteFinish: { stabilityThreshold: SETTLE, pollInterval: SETTLE / 4 },
      ignored: (path, stats) =>
        resolve(path) !== folder && (SKIPPED.test(basename(path)) || (stats?.isFile() === true && !isModelName(path))),
    })
      .on('all', (event, path) => event !== 'addDir' && event !== 'unlinkDir' && this.#report(resolve(path)))
      .on('error', (error) => this.#onError(messageOf(error)));
  }

  #report(path: string): void {
    this.#reported.set(path, stampOf(path));
    this.#onChange(path);
  }

  /** Undefined if a folder cannot be listed just now, of which the check tells. */
  #stamps(): Map<string, string | undefined> | undefined {
    try {
      const paths = this.#roots.flatMap(({ folder, depth = Infinity }) => modelsUnder(folder, depth + 1));
      return new Map(paths.map((path) => [resolve(path), stampOf(path)]));
    } catch {
      return undefined;
    }
  }

  /** A change was missed if two sweeps found it, and no event has told of it. Then the events are asked for anew. */
  #sweep(): void {
    const start = performance.now();
    const [before, now] = [this.#swept, this.#stamps() ?? this.#swept];
    this.#swept = now;
    const missed = [...new Set([...now.keys(), ...this.#reported.keys()])].filter(
      (path) => now.get(path) === before.get(path) && now.get(path) !== this.#reported.get(path),
    );
    if (missed.length > 0) {
      for (const watcher of this.#watchers) watcher.close();
      this.#watchers = this.#roots.map((root) => this.#listen(root));
    }
    for (const path of missed) this.#report(path);
    this.#sweeping = setTimeout(() => this.#sweep(), Math.max(SWEEP, (performance.now() - start) / SWEEP_SHARE));
  }
}
