import { once } from 'node:events';
import { existsSync, unwatchFile, watchFile } from 'node:fs';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { messageOf } from '../../core/base/errors.js';
import { isModelName } from '../../core/formats/read.js';
import { isDirectory } from '../discover.js';

/** Milliseconds for which a file's size must hold before it is read. */
const SETTLE = 100;
/** A file that is deleted and made again within this many milliseconds has only changed. */
const REPLACE = 500;
/** Milliseconds between looks at the files that models and settings name, which may be anywhere, or not there yet. */
const POLL = 250;

/** The folder to watch for an input, and how many levels below it count. */
function rootOf(input: string): { folder: string; depth?: number } {
  if (isDirectory(input)) return { folder: resolve(input) };
  let folder = dirname(resolve(input));
  while (!isDirectory(folder)) folder = dirname(folder);
  const isDeep = input.includes('**') && !existsSync(input);
  return { folder, depth: isDeep ? undefined : relative(folder, input).split(sep).length - 1 };
}

/** Reports, by absolute path, each model under the inputs that is written or removed, and each file that is polled. */
export class Watcher {
  /** Resolves once no change can be missed. */
  readonly ready: Promise<unknown>;
  readonly #watchers: FSWatcher[];
  readonly #polled = new Map<string, () => void>();
  readonly #onChange: (path: string) => void;

  constructor(inputs: string[], onChange: (path: string) => void, onError: (message: string) => void) {
    this.#onChange = onChange;
    const roots = new Map(inputs.map(rootOf).map((root) => [JSON.stringify(root), root]));
    this.#watchers = [...roots.values()].map(({ folder, depth }) =>
      watch(folder, {
        depth,
        ignoreInitial: true,
        ignorePermissionErrors: true,
        atomic: REPLACE,
        awaitWriteFinish: { stabilityThreshold: SETTLE, pollInterval: SETTLE / 4 },
        ignored: (path, stats) =>
          resolve(path) !== folder &&
          (isSkippedName(basename(path)) || (stats?.isFile() === true && !isModelName(path))),
      })
        .on('all', (event, path) => event !== 'addDir' && onChange(resolve(path)))
        .on('error', (error) => onError(messageOf(error))),
    );
    this.ready = Promise.all(this.#watchers.map((watcher) => once(watcher, 'ready').catch(() => {})));
  }

  /** Polls these files, in place of those before. */
  poll(paths: string[]): void {
    const wanted = new Set(paths);
    for (const [path, listener] of this.#polled)
      if (!wanted.has(path) && this.#polled.delete(path)) unwatchFile(path, listener);
    for (const path of paths.filter((own) => !this.#polled.has(own))) {
      // Node also calls back once for a file that is not there.
      let wasThere = existsSync(path);
      const listener = (): void => {
        const isThere = existsSync(path);
        if (wasThere || isThere) this.#onChange(path);
        wasThere = isThere;
      };
      this.#polled.set(path, listener);
      watchFile(path, { interval: POLL }, listener);
    }
  }

  async close(): Promise<void> {
    this.poll([]);
    await Promise.all(this.#watchers.map((watcher) => watcher.close()));
  }
}

/** As `discover` has it. */
function isSkippedName(name: string): boolean {
  return /^(\.|node_modules$|__MACOSX$)/.test(name);
}
