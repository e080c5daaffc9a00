import { ClampToEdgeWrapping, MirroredRepeatWrapping, NearestFilter, RepeatWrapping, type Texture } from 'three';
import type { RasterKernel } from './raster-kernel.js';

const WRAPS: number[] = [RepeatWrapping, ClampToEdgeWrapping, MirroredRepeatWrapping];

/** Copies an image into the kernel with its mipmaps, and returns its address. */
export async function uploadImage(kernel: RasterKernel, image: ImageBitmap): Promise<number> {
  // A canvas would multiply colour by alpha, and blacken an opaque material whose texture keeps something else there.
  const frame = new VideoFrame(image, { timestamp: 0 });
  const texels = new Uint8Array(frame.allocationSize());
  await frame.copyTo(texels);
  if (frame.format?.startsWith('BGR'))
    for (let at = 0; at < texels.length; at += 4) [texels[at], texels[at + 2]] = [texels[at + 2], texels[at]];
  frame.close();

  // The mipmaps of an image one texel wide take as much room again, and all others less.
  const address = kernel.allocate(2 * texels.length);
  kernel.channels(address, texels.length).set(texels);
  let { width, height } = image;
  for (let level = address; width * height > 1; ) {
    kernel.run.halve(level, width, height);
    level += width * height * 4;
    [width, height] = [Math.max(width >> 1, 1), Math.max(height >> 1, 1)];
  }
  return address;
}

export function bindTexture(kernel: RasterKernel, address: number, texture: Texture): void {
  const { width, height, wrapS, wrapT, magFilter } = texture;
  kernel.run.setTexture(
    address,
    width,
    height,
    WRAPS.indexOf(wrapS),
    WRAPS.indexOf(wrapT),
    magFilter === NearestFilter,
  );
}
