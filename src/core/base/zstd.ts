/** Undoes one frame of Zstandard, of a known size. */
export type Unpack = (frame: Uint8Array, size: number) => Uint8Array;

export async function loadZstd(): Promise<Unpack> {
  const decoder = new (await import('three/examples/jsm/libs/zstddec.module.js')).ZSTDDecoder();
  await decoder.init();
  return (frame, size) => decoder.decode(frame, size);
}
