import type { Document, Texture } from '@gltf-transform/core';
import type { Asset } from '../formats/asset.js';
import { writeGlb } from '../formats/gltf/io.js';
import { readGltf } from '../formats/gltf/read.js';
import { textureSize } from '../measure/costs.js';

const LARGEST_TEXTURE = 512;
const DRAWN_TYPES = ['image/png', 'image/jpeg', 'image/webp'];

/**
 * A self-contained GLB for the browser, with small colour textures and no others. It may change `document`,
 * so it is made after the file has been judged.
 */
export async function viewerModel(document: Document, asset?: Asset): Promise<Uint8Array> {
  const root = document.getRoot();
  const colours = new Set(root.listMaterials().map((material) => material.getBaseColorTexture()));
  const isLight = (texture: Texture): boolean =>
    DRAWN_TYPES.includes(texture.getMimeType()) &&
    (texture.getImage()?.length ?? 0) < 150_000 &&
    textureSize(texture).every((side) => side <= 2 * LARGEST_TEXTURE);
  const stored =
    asset?.document === document &&
    asset.format === 'glb' &&
    !asset.compressed &&
    asset.resources.used.size === 0 &&
    asset.warnings.length === 0;
  if (stored && asset.bytes && root.listTextures().every(isLight)) return asset.bytes;
  if (asset?.document === document && asset.animations && asset.bytes)
    return viewerModel((await readGltf(asset.bytes, asset.resources)).document);

  for (const texture of root.listTextures()) {
    if (!colours.has(texture)) texture.dispose();
    else if (!isLight(texture)) await shrink(texture);
  }
  for (const extension of root.listExtensionsUsed())
    if (/^(KHR|EXT)_texture_(basisu|avif|webp)$/.test(extension.extensionName)) extension.dispose();
  return writeGlb(document);
}

async function shrink(texture: Texture): Promise<void> {
  const { default: sharp } = await import('sharp');
  try {
    const image = sharp(texture.getImage() ?? undefined).resize(LARGEST_TEXTURE, LARGEST_TEXTURE, {
      fit: 'inside',
      withoutEnlargement: true,
    });
    const { hasAlpha } = await image.metadata();
    texture
      .setImage(await (hasAlpha ? image.png() : image.jpeg()).toBuffer())
      .setMimeType(hasAlpha ? 'image/png' : 'image/jpeg');
  } catch {
    // KTX2 or damaged: the motion can be judged in plain colours.
    texture.dispose();
  }
}
