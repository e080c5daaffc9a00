import { posix } from 'node:path';
import type { Sharp } from 'sharp';
import { messageOf } from '../../base/errors.js';
import type { Resources } from '../resources.js';
import { type FBXTextureRef, getChildren } from './babylon/index.js';
import { child, textOf } from './records.js';
import { type FbxScene, warn } from './scene.js';

/** An image in a format that glTF allows. */
export interface Image {
  name: string;
  bytes: Uint8Array;
  mimeType: 'image/png' | 'image/jpeg';
}

/** Finds and decodes the images that textures name. One that cannot be had is a warning, never a failure. */
export class ImageFinder {
  readonly #scene: FbxScene;
  readonly #files: Resources;
  readonly #modelName: string;
  readonly #images = new Map<string, Image | undefined>();

  /** `modelName` is the FBX file's name without its extension. */
  constructor(scene: FbxScene, files: Resources, modelName: string) {
    this.#scene = scene;
    this.#files = files;
    this.#modelName = modelName;
  }

  async get(texture: FBXTextureRef): Promise<Image | undefined> {
    const path = (texture.relativeFileName || texture.fileName).replaceAll('\\', '/');
    const key = path || String(texture.id);
    if (!this.#images.has(key)) this.#images.set(key, await this.#load(texture, path));
    return this.#images.get(key);
  }

  async #load(texture: FBXTextureRef, path: string): Promise<Image | undefined> {
    const name = posix.basename(path);
    const bytes = this.#embedded(texture) ?? this.#beside(path);
    if (!bytes) {
      if (name) warn(this.#scene, 'TEXTURE_MISSING', `Texture ${name} is neither embedded nor beside the file.`);
      return undefined;
    }
    try {
      return await toGltfImage(name, bytes);
    } catch (error) {
      warn(this.#scene, 'TEXTURE_UNREADABLE', `Texture ${name} is left out: ${messageOf(error).split('\n')[0]}`);
      return undefined;
    }
  }

  /** An image used twice is embedded once, under whichever of its Video objects came first. */
  #embedded(texture: FBXTextureRef): Uint8Array | undefined {
    const { graph } = this.#scene;
    const namesakes = [...graph.objects.values()].filter(
      (record) =>
        record.name === 'Video' &&
        textOf(child(record, 'RelativeFilename')) === (texture.relativeFileName || undefined),
    );
    for (const video of [...getChildren(graph, texture.id, 'Video').map(({ node }) => node), ...namesakes]) {
      // Binary files hold bytes, ASCII files lines of base64.
      const pieces = (child(video, 'Content')?.properties ?? []).map(({ value }) =>
        value instanceof Uint8Array ? value : Buffer.from(String(value), 'base64'),
      );
      if (pieces.some((piece) => piece.length > 0)) return Buffer.concat(pieces);
    }
    return undefined;
  }

  /** The path is from the artist's machine, so ever shorter tails of it are tried, then the usual folders. */
  #beside(path: string): Uint8Array | undefined {
    const parts = path.split('/').filter(Boolean);
    const tails = parts.map((_, from) => parts.slice(from).join('/')).filter((tail) => !tail.includes(':'));
    const usual = [`${this.#modelName}.fbm`, 'textures', '../textures'].map((folder) => `${folder}/${parts.at(-1)}`);
    for (const candidate of parts.length > 0 ? [...tails, ...usual] : []) {
      const bytes = this.#files.find(candidate);
      if (bytes) return bytes;
    }
    return undefined;
  }
}

async function open(...input: Parameters<typeof import('sharp').default>): Promise<Sharp> {
  return (await import('sharp')).default(...input);
}

async function asPng(name: string, image: Sharp): Promise<Image> {
  return { name, bytes: await image.png().toBuffer(), mimeType: 'image/png' };
}

async function toGltfImage(name: string, bytes: Uint8Array): Promise<Image> {
  if (bytes[0] === 0x89 && bytes[1] === 0x50) return { name, bytes, mimeType: 'image/png' };
  if (bytes[0] === 0xff && bytes[1] === 0xd8) return { name, bytes, mimeType: 'image/jpeg' };
  if (!/\.tga$/i.test(name)) return asPng(name, await open(bytes));
  // sharp does not read TGA, and TGA has no signature. Its header gives the size that the decoder will allocate.
  const header = Buffer.from(bytes.subarray(0, 18));
  if (header.readUInt16LE(12) * header.readUInt16LE(14) > 16384 ** 2) throw new Error('it is over 16384 pixels square');
  const { TGALoader } = await import('three/addons/loaders/TGALoader.js');
  const { data, width, height } = new TGALoader().parse(new Uint8Array(bytes).buffer) as {
    data: Uint8Array;
    width: number;
    height: number;
  };
  return asPng(name, await open(data, { raw: { width, height, channels: 4 } }));
}

async function greyscale(image: Image | undefined, width: number, height: number, invert = false): Promise<Buffer> {
  if (!image) return Buffer.alloc(width * height, 255);
  const grey = await (await open(image.bytes))
    .resize(width, height, { fit: 'fill' })
    .removeAlpha()
    .greyscale()
    .raw()
    .toBuffer();
  return invert ? Buffer.from(grey.map((value) => 255 - value)) : grey;
}

/** glTF keeps roughness in green and metalness in blue of one image. */
export async function packMetalRough(
  metal: Image | undefined,
  rough: Image | undefined,
  isGloss: boolean,
): Promise<Image | undefined> {
  const lead = rough ?? metal;
  if (!lead) return undefined;
  const { width, height } = await (await open(lead.bytes)).metadata();
  const channels = [
    await greyscale(undefined, width, height),
    await greyscale(rough, width, height, isGloss),
    await greyscale(metal, width, height),
  ];
  const pixels = new Uint8Array(width * height * 3).map((_, at) => channels[at % 3][Math.floor(at / 3)]);
  return asPng(`${lead.name} (packed)`, await open(pixels, { raw: { width, height, channels: 3 } }));
}

/** glTF keeps opacity in the base colour's alpha. A mask with alpha of its own is read by that, any other by its grey. */
export async function packOpacity(colour: Image | undefined, mask: Image): Promise<Image> {
  if (colour === mask) return mask;
  const { width, height } = await (await open((colour ?? mask).bytes)).metadata();
  const fitted = (await open(mask.bytes)).resize(width, height, { fit: 'fill' });
  const alpha = (await fitted.stats()).isOpaque
    ? await greyscale(mask, width, height)
    : await fitted.extractChannel('alpha').raw().toBuffer();
  const pixels = colour
    ? await (await open(colour.bytes)).toColourspace('srgb').ensureAlpha().raw().toBuffer()
    : Buffer.alloc(width * height * 4, 255);
  for (let at = 0; at < alpha.length; at++) pixels[at * 4 + 3] = alpha[at];
  return asPng(`${(colour ?? mask).name} (with opacity)`, await open(pixels, { raw: { width, height, channels: 4 } }));
}
