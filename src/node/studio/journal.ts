import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { MotionQcError } from '../../core/base/errors.js';
import { displayPath } from '../../core/base/paths.js';
import type { FileEdit } from '../../core/config/settings-text.js';
import type { Change, ShownEdit } from '../../reporters/studio-state.js';
import { whileLocked } from '../lock.js';
import { writeOutput } from '../output.js';
import { nodePlatform } from '../platform.js';

/** What a file must hold for it to be replaced, and what it then holds. Undefined is no file. */
interface Swap {
  path: string;
  from?: Uint8Array;
  to?: Uint8Array;
}

const shown = (path: string): string => displayPath(nodePlatform.cwd(), path);

export const showEdit = ({ path, before, diff }: FileEdit): ShownEdit => ({ path: shown(path), isNew: !before, diff });

const put = (path: string, content?: Uint8Array): Promise<void> =>
  content ? writeOutput(path, content) : rm(path, { force: true });

/** All or none, and only over files that hold what they are thought to. Each file is replaced in one step. */
function swap(swaps: Swap[], hint: string): Promise<void> {
  const isAsThought = ({ path, from }: Swap): boolean =>
    existsSync(path) ? from !== undefined && readFileSync(path).equals(from) : from === undefined;
  return whileLocked(
    swaps.map(({ path }) => path),
    async () => {
      const other = swaps.find((own) => !isAsThought(own));
      if (other) throw new MotionQcError('USAGE', `${shown(other.path)} has changed since. Nothing was written.`, hint);
      for (const [at, { path, to }] of swaps.entries())
        await put(path, to).catch(async (error) => {
          for (const done of swaps.slice(0, at)) await put(done.path, done.from);
          throw error;
        });
    },
  );
}

/** All that the studio has written since it started. Each change can be undone while its files are as it left them. */
export class Journal {
  #entries: { change: Change; edits: FileEdit[] }[] = [];

  /** The newest first. */
  get changes(): Change[] {
    return this.#entries.map(({ change }) => change);
  }

  /** The edits are made in their order. `saved` is the path of a model among them. */
  async write(summary: string, edits: FileEdit[], saved?: string): Promise<void> {
    const swaps = edits.map(({ path, before, after }) => ({ path, from: before, to: after }));
    await swap(swaps, 'Ask again, to see the change as it is now.');
    const texts = edits.filter(({ diff }) => diff.length > 0).map(showEdit);
    this.#entries.unshift({ change: { id: randomUUID(), summary, edits: texts, saved }, edits });
  }

  async undo(id: string): Promise<void> {
    const entry = this.#entries.find(({ change }) => change.id === id);
    if (!entry) throw new MotionQcError('USAGE', 'This studio has no such change to undo.', 'Reload the page.');
    const swaps = entry.edits.map(({ path, before, after }) => ({ path, from: after, to: before }));
    await swap(swaps.toReversed(), 'Undo the later changes first, or edit the file by hand.');
    this.#entries = this.#entries.filter((own) => own !== entry);
  }
}
