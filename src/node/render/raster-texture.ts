import { ClampToEdgeWrapping, MirroredRepeatWrapping, NearestFilter, RepeatWrapping, type Texture } from 'three';
import type { Pixels } from '../../core/base/platform.js';
import type { RasterKernel } from './raster-kernel.js';

const WRAPS: number[] = [RepeatWrapping, ClampToEdgeWrapping, MirroredRepeatWrapping];

/** Copies an image into the kernel with its mipmaps, and returns its address. */
export function uploadImage(kernel: RasterKernel, image: Pixels): number {
  const texels = image.data;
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
