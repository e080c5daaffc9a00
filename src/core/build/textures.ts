import type { Document } from '@gltf-transform/core';
import { EXTTextureWebP } from '@gltf-transform/extensions';
import { MotionQcError, messageOf } from '../base/errors.js';
import type { ImageCodec, ImageFormat } from '../base/platform.js';
import { textureSize } from '../measure/costs.js';

const FORMATS: Record<string, ImageFormat | undefined> = {
  'image/png': 'png',
  'image/jpeg': 'jpeg',
  'image/webp': 'webp',
};

/** Scales down each texture with a side over `side`, and stores all as `format`. Others, such as KTX2, are left alone. */
export async function limitTextures(
  document: Document,
  images: ImageCodec,
  side = Infinity,
  format?: ImageFormat,
): Promise<void> {
  const root = document.getRoot();
  for (const [at, texture] of root.listTextures().entries()) {
    const [image, own] = [texture.getImage(), FORMATS[texture.getMimeType()]];
    const longest = Math.max(...textureSize(texture), 1);
    if (!image || !own || (longest <= side && (format ?? own) === own)) continue;
    const { bytes, mimeType } = await images.shrink(image, Math.min(side, longest), format ?? own).catch((error) => {
      const message = `Texture "${texture.getName() || at}" cannot be decoded: ${messageOf(error)}`;
      throw new MotionQcError('GLTF_INVALID', message, 'Save the image again, and export the model.');
    });
    texture.setImage(new Uint8Array(bytes)).setMimeType(mimeType);
  }
  const extension = document.createExtension(EXTTextureWebP).setRequired(true);
  if (!root.listTextures().some((texture) => texture.getMimeType() === 'image/webp')) extension.dispose();
}
