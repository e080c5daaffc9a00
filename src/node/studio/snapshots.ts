import { readFileSync } from 'node:fs';
import type { Snapshot } from '../../reporters/versions.js';
import { realOf } from '../past-platform.js';
import { forwardSlashes, nodePlatform } from '../platform.js';
import { isOnDisk, mainParts, type Written } from './writes.js';

/** Bytes of the files that are there at the start. What is exported later is always kept. */
const MOST_KEPT = 1e9;

interface Content {
  stamp?: string;
  /** Absent for a file that could not be read, or for which there was no room. */
  bytes?: Uint8Array;
  hash?: string;
}

/** Keeps the bytes of each model, so that its next export can be compared with it. A shared texture is held once. */
export class Snapshots {
  #contents = new Map<string, Content>();
  #room = MOST_KEPT;

  /** By path. A model that has been written again since it was judged has none. */
  take(written: Map<string, Written>): Map<string, Snapshot> {
    const contents = new Map<string, Content>();
    const snapshots = new Map<string, Snapshot>();
    for (const [path, own] of written) {
      const known = (part: string): Content | undefined =>
        [contents.get(part), this.#contents.get(part)].find((content) => content?.stamp === own.stamps.get(part));
      const isFresh = !known(path);
      const isKept = isFresh ? this.#room > 0 : known(path)?.bytes !== undefined;
      for (const [part, stamp] of own.stamps) contents.set(part, known(part) ?? this.#read(part, stamp, isKept));
      if (isFresh && !isOnDisk(own)) {
        for (const part of own.stamps.keys()) contents.delete(part);
        continue;
      }
      const main = mainParts(own).map((part) => contents.get(part));
      const files = [...own.stamps.keys()].flatMap((part) => {
        const bytes = contents.get(part)?.bytes;
        return bytes ? { name: forwardSlashes(realOf(part)), bytes } : [];
      });
      snapshots.set(path, {
        id: main.map((content) => content?.hash ?? content?.stamp).join(),
        stamp: main.map((content) => content?.stamp).join(),
        files: isKept ? files : undefined,
        completes: own.completes,
      });
    }
    this.#contents = contents;
    this.#room = Infinity;
    return snapshots;
  }

  #read(path: string, stamp: string | undefined, isKept: boolean): Content {
    try {
      if (!isKept || !nodePlatform.stat(path)?.isFile) return { stamp };
      const bytes = readFileSync(path);
      this.#room -= bytes.length;
      return { stamp, bytes, hash: nodePlatform.sha256(bytes) };
    } catch {
      // Its check has said why.
      return { stamp };
    }
  }
}
