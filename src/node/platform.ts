import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ImageCodec, Platform } from '../core/base/platform.js';

export function forwardSlashes(path: string): string {
  return path.replaceAll(sep, '/');
}

export const isDirectory = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** sharp takes long to load, and most runs never need it. */
export const loadSharp = async (): Promise<typeof import('sharp').default> => (await import('sharp')).default;

const sharpCodec: ImageCodec = {
  async decode(bytes, size) {
    const image = (await loadSharp())(bytes);
    if (size) image.resize(size.width, size.height, { fit: 'fill' });
    const { data, info } = await image.toColourspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true });
    return { data, width: info.width, height: info.height };
  },
  async encodePng({ data, width, height }) {
    return (await loadSharp())(data, { raw: { width, height, channels: 4 } })
      .png()
      .toBuffer();
  },
  async shrink(bytes, side, wanted = 'jpeg') {
    const sharp = await loadSharp();
    const { hasAlpha, isPalette } = await sharp(bytes).metadata();
    // A sharper kernel rings at the edges of an atlas's patches, and the rings cost bytes.
    const image = sharp(bytes).resize(side, side, { fit: 'inside', withoutEnlargement: true, kernel: 'linear' });
    const losesAlpha = wanted === 'jpeg' && hasAlpha && !(await sharp(bytes).stats()).isOpaque;
    const format = losesAlpha ? 'png' : wanted;
    const options = format === 'png' ? { adaptiveFiltering: true, palette: isPalette } : {};
    return { bytes: await image.toFormat(format, options).toBuffer(), mimeType: `image/${format}` };
  },
};

export const nodePlatform = {
  cwd: () => forwardSlashes(process.cwd()),
  stat(path) {
    if (!existsSync(path)) return undefined;
    const stats = statSync(path);
    return { realPath: forwardSlashes(realpathSync(path)), size: stats.size, isFile: stats.isFile() };
  },
  list: (folder) => readdirSync(folder),
  read: (path) => readFileSync(path),
  importModule: (specifier) => import(isAbsolute(specifier) ? pathToFileURL(specifier).href : specifier),
  sha256: (bytes) => createHash('sha256').update(bytes).digest('hex'),
  exportBlend: async (...job) => (await import('./export-blend.js')).exportBlend(...job),
  images: sharpCodec,
} satisfies Platform;
