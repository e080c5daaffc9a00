import { accessSync, constants, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cachedDataVersionTag, deserialize, serialize } from 'node:v8';
import { Script } from 'node:vm';
import writeFileAtomic from 'write-file-atomic';

/** What V8 compiled of a bundle, and the kinds of work for which it was. */
interface CodeCache {
  uses: string[];
  code: Buffer;
}

function readCache(path: string): CodeCache | undefined {
  try {
    return deserialize(readFileSync(path));
  } catch {
    return undefined;
  }
}

/**
 * A script in dist/, run from V8's code cache. Node's own cache needs Node 22, and holds only what has been compiled when
 * a module is loaded; this one also holds the functions that have run. It lies beside the script, so it is trusted no more
 * than the script is, and goes with it.
 */
export class Bundle<Exports> {
  readonly exports: Exports;
  readonly #script: Script;
  readonly #cachePath: string;
  readonly #uses: string[];

  constructor(name: string) {
    const filename = fileURLToPath(new URL(`${name}.bundle.js`, import.meta.url));
    this.#cachePath = `${filename}.${process.version}-${process.arch}-${cachedDataVersionTag()}.cache`;
    const cache = readCache(this.#cachePath);
    this.#script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData: cache?.code });
    this.#uses = cache && !this.#script.cachedDataRejected ? cache.uses : [];
    // A cached script cannot import, so it is handed a function that can.
    const importModule = (specifier: string): Promise<unknown> => import(specifier);
    this.exports = this.#script.runInThisContext()(createRequire(filename), importModule, filename);
  }

  /** Stores what has been compiled so far, if this is the first work of its kind. */
  keepCompiled(use: string): void {
    if (this.#uses.includes(use)) return;
    this.#uses.push(use);
    try {
      accessSync(dirname(this.#cachePath), constants.W_OK);
      writeFileAtomic.sync(this.#cachePath, serialize({ uses: this.#uses, code: this.#script.createCachedData() }));
    } catch {
      // A read-only installation only starts more slowly.
    }
  }
}
