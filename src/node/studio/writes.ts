import { IMAGE } from '../check/base.js';
import { sideFilesOf } from '../check/peek.js';
import { whileUnchanged } from '../while-unchanged.js';
import { stampOf } from './watcher.js';

/** Milliseconds for which a glTF that was written without its buffers, or they without it, waits for the rest. */
const PAIR_PATIENCE = 3000;
/** Milliseconds within which the rest, if it comes later than that, still belongs to the same export. */
const LATE = 60_000;

/** A model and the files that it names, as they were on disk at one moment. */
export interface Written {
  /** By path; the model's own is the first. Undefined for a file that was not there. */
  stamps: Map<string, string | undefined>;
  /** It is the rest of the export before, which was only partly written. */
  completes?: boolean;
}

const sideFiles = whileUnchanged(sideFilesOf);

/** The parts that hold the motion and the meshes. Exporters write them all, and leave images that have not changed. */
export const mainParts = ({ stamps }: Written): string[] => [...stamps.keys()].filter((path) => !IMAGE.test(path));

export const isOnDisk = (written: Written): boolean =>
  mainParts(written).every((path) => stampOf(path) === written.stamps.get(path));

/** Tells whole exports from the states that a model's files pass through while they are written one by one. */
export class Writes {
  /** Each model as it was last judged. `partly` lists the parts that had changed, if some had not. */
  readonly #judged = new Map<string, Written & { partly?: { parts: string[]; time: number } }>();
  /** When each half-written state was first seen. A network drive's own times may be off. */
  #seen = new Map<string, number>();

  /** How the models stand now, and which of them still wait for a part. */
  async look(paths: string[]): Promise<{ written: Map<string, Written>; halfWritten: string[] }> {
    const written = new Map<string, Written>();
    const seen = new Map<string, number>();
    const halfWritten: string[] = [];
    for (const path of paths) {
      const own = stampOf(path);
      const others = (await sideFiles(path)).map((part) => [part, stampOf(part)] as const);
      const now: Written = { stamps: new Map([[path, own], ...others]) };
      written.set(path, now);
      const parts = this.#partlyChanged(path, now);
      if (!parts) continue;
      const { partly } = this.#judged.get(path) ?? {};
      now.completes = partly && Date.now() - partly.time < LATE && !parts.some((part) => partly.parts.includes(part));
      const state = JSON.stringify([...now.stamps]);
      const since = this.#seen.get(state) ?? Date.now();
      seen.set(state, since);
      if (!now.completes && Date.now() - since < PAIR_PATIENCE) halfWritten.push(path);
    }
    this.#seen = seen;
    return { written, halfWritten };
  }

  /** Notes that a model has been given its verdict in this state. */
  settle(path: string, now: Written): void {
    const last = this.#judged.get(path);
    if (last && this.#changed(last, now).length === 0) return;
    const parts = now.completes ? undefined : this.#partlyChanged(path, now);
    this.#judged.set(path, { ...now, partly: parts && { parts, time: Date.now() } });
  }

  #changed(last: Written, now: Written): string[] {
    return mainParts(now).filter((part) => now.stamps.get(part) !== last.stamps.get(part));
  }

  /** The parts that have changed since the last verdict, if some have and some have not. */
  #partlyChanged(path: string, now: Written): string[] | undefined {
    const last = this.#judged.get(path);
    const parts = last ? this.#changed(last, now) : [];
    return parts.length > 0 && parts.length < mainParts(now).length ? parts : undefined;
  }
}
