import { mkdtempSync, rmSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import pLimit from 'p-limit';

/** Drawing that waits until the verdict is out. Its data waits on disk, so that memory stays flat. */
export class Backlog {
  readonly #jobs: (() => Promise<void>)[] = [];
  #folder?: string;
  #stored = 0;

  get size(): number {
    return this.#jobs.length;
  }

  /** `job` is later given a copy of `data` as it is now. */
  async add<Data>(data: Data, job: (data: Data) => Promise<void>): Promise<void> {
    if (!this.#folder) process.on('exit', this.close);
    this.#folder ??= mkdtempSync(join(tmpdir(), 'motionqc-'));
    const path = join(this.#folder, String(this.#stored++));
    await writeFile(path, serialize(data));
    this.#jobs.push(async () => {
      await job(deserialize(await readFile(path)));
      await rm(path);
    });
  }

  async work(atOnce: number, onDone: () => void): Promise<void> {
    const inTurn = pLimit(atOnce);
    await inTurn.map(this.#jobs, (job) => job().then(onDone)).finally(() => inTurn.clearQueue());
  }

  /** Synchronous, so that it can run as the process exits. */
  readonly close = (): void => {
    process.off('exit', this.close);
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
  };
}
