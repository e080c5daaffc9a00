import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { sha256 } from '../core/base/hash.js';
import { DEFAULT_CACHE } from '../core/commands/option-groups.js';
import { Resources } from '../core/formats/resources.js';
import { writeOutput } from './output.js';
import { packagePath } from './package.js';
import { nodePlatform } from './platform.js';

const CHECKSUM_LENGTH = 64;

export async function hashFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk);
  return hash.digest('hex');
}

/** Whether a file has just these bytes. */
export async function holds(path: string, bytes: Uint8Array): Promise<boolean> {
  return (await hashFile(path).catch(() => undefined)) === nodePlatform.sha256(bytes);
}

/** Whether the files that a model read, or looked for in vain, are as they were. */
export function resourcesUnchanged(
  modelPath: string,
  root: string | undefined,
  used: [string, string | null][],
): boolean {
  const files = used.length > 0 ? new Resources(nodePlatform, modelPath, root) : undefined;
  return used.every(([name, hash]) => {
    const bytes = files?.find(name);
    return (bytes ? nodePlatform.sha256(bytes) : null) === hash;
  });
}

/** Results by content. It only ever saves time: an entry that is missing, stale or damaged is a miss. */
export class Cache {
  readonly #folder: string;
  /** Covers the code, the rule sets and the rig maps, so that a build between two versions starts afresh too. */
  readonly #build = readFile(packagePath('dist/build-id'), 'utf8');

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Each `slot` holds its latest entry, so the folder does not grow as files change. */
  async get<Value>(slot: string, key: string): Promise<Value | undefined> {
    try {
      const bytes = readFileSync(join(this.#folder, sha256(slot)));
      const body = bytes.subarray(CHECKSUM_LENGTH);
      return bytes.toString('latin1', 0, CHECKSUM_LENGTH) === (await this.#checksum(key, body))
        ? deserialize(body)
        : undefined;
    } catch {
      return undefined;
    }
  }

  async set(slot: string, key: string, value: unknown): Promise<void> {
    const body = serialize(value);
    const ignore = join(this.#folder, '.gitignore');
    try {
      if (!existsSync(this.#folder)) await writeOutput(ignore, '*\n');
      await writeOutput(
        join(this.#folder, sha256(slot)),
        Buffer.concat([Buffer.from(await this.#checksum(key, body)), body]),
      );
    } catch {
      // A read-only checkout still gets its verdict.
    }
  }

  async #checksum(key: string, body: Uint8Array): Promise<string> {
    return createHash('sha256')
      .update(await this.#build)
      .update(key)
      .update(body)
      .digest('hex');
  }
}

/** Undefined if the options turn it off. */
export function cacheFor({ cache, cacheDir }: { cache?: boolean; cacheDir?: string }): Cache | undefined {
  return cache === false ? undefined : new Cache(cacheDir ?? DEFAULT_CACHE);
}
