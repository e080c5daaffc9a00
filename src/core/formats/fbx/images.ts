import { basename } from 'pathe';
import { concatBytes, fromBase64 } from '../../base/bytes.js';
import { MotionQcError, messageOf } from '../../base/errors.js';
import type { ImageCodec } from '../../base/platform.js';
import type { Resources } from '../resources.js';
import { type FBXTextureRef, getChildren } from './babylon/index.js';
import { type Image, toGltfImage } from './image-conversion.js';
import { child, textOf } from './records.js';
import { type FbxScene, warn } from './scene.js';

/** Finds and decodes the images that textures name. One that cannot be had is a warning, never a failure. */
export class ImageFinder {
  readonly codec?: ImageCodec;
  readonly #scene: FbxScene;
  readonly #files: Resources;
  readonly #modelName: string;
  readonly #images = new Map<string, Image | undefined>();

  /** `modelName` is the FBX file's name without its extension. */
  constructor(scene: FbxScene, files: Resources, modelName: string, codec?: ImageCodec) {
    this.codec = codec;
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
    const name = basename(path);
    try {
      const bytes = this.#embedded(texture) ?? this.#beside(path);
      if (bytes) return await toGltfImage(name, bytes, this.codec);
      if (name)
        warn(this.#scene, 'TEXTURE_MISSING', `Texture ${name} is neither embedded nor readable beside the file.`);
      return undefined;
    } catch (error) {
      if (error instanceof MotionQcError) throw error;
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
        value instanceof Uint8Array ? value : fromBase64(String(value)),
      );
      if (pieces.some((piece) => piece.length > 0)) return concatBytes(pieces);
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
