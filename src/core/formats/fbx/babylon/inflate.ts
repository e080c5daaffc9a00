import { unzlibSync } from 'fflate';

/** Takes the place of Babylon's inflater at bundle time: faster, and capped at the array's stated size. */
export function inflateZlib(compressed: Uint8Array, byteLength: number): Uint8Array {
  // One spare byte shows a stream that is too long.
  const bytes = unzlibSync(compressed, { out: new Uint8Array(byteLength + 1) });
  if (bytes.length !== byteLength)
    throw new Error(`a compressed array holds ${bytes.length} of its ${byteLength} bytes`);
  return bytes;
}
