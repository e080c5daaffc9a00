import { asDamage } from '../../damage.js';
import type { FBXNode, FBXProperty } from '../babylon/index.js';

/** Where a record lies in the file's bytes. Its own records start at `inner`. */
export interface Place {
  start: number;
  inner: number;
  end: number;
}

export type Places = Map<FBXNode, Place>;

/** An array that is decoded each time that it is read, and never kept. Many are not read at all, and few twice. */
export class StoredArray implements FBXProperty {
  readonly type: FBXProperty['type'];
  readonly #decode: () => FBXProperty['value'];

  constructor(type: FBXProperty['type'], decode: () => FBXProperty['value']) {
    this.type = type;
    this.#decode = decode;
  }

  get value(): FBXProperty['value'] {
    try {
      return this.#decode();
    } catch (error) {
      // This may be long after the file was read.
      throw asDamage('fbx', error);
    }
  }
}

/** Bytes. A longer string is seldom repeated. */
const LONGEST_SHARED = 40;

/** Decodes stretches of `bytes`. A file repeats a few hundred short strings many thousands of times, so those are shared. */
export function stringReader(bytes: Uint8Array, encoding?: string): (from: number, to: number) => string {
  const decoder = new TextDecoder(encoding);
  const known = new Map<number, { from: number; length: number; text: string }>();
  return (from, to) => {
    const length = to - from;
    if (length > LONGEST_SHARED) return decoder.decode(bytes.subarray(from, to));
    let hash = 0;
    for (let at = from; at < to; at++) hash = (hash * 31 + bytes[at]) & 0x3fffffff;
    const earlier = known.get(hash);
    if (earlier?.length === length) {
      let same = 0;
      while (same < length && bytes[earlier.from + same] === bytes[from + same]) same++;
      if (same === length) return earlier.text;
    }
    const text = decoder.decode(bytes.subarray(from, to));
    known.set(hash, { from, length, text });
    return text;
  };
}
