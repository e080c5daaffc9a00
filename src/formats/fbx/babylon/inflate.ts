import { inflateSync } from 'node:zlib';

/** Takes the place of Babylon's JavaScript inflater at bundle time: native, and capped at the array's stated size. */
export function inflateZlib(compressed: Uint8Array, byteLength: number): Uint8Array {
  // One spare byte lets zlib see the end of the stream without allocating a second chunk.
  const bytes = inflateSync(compressed, { maxOutputLength: byteLength + 1, chunkSize: Math.max(byteLength + 1, 64) });
  if (bytes.length !== byteLength)
    throw new Error(`a compressed array holds ${bytes.length} of its ${byteLength} bytes`);
  return bytes;
}
