import { Texture } from 'three';
import type { GLTFLoaderPlugin, GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { lazy } from '../../core/base/lazy.js';
import type { SheetPlan } from '../../core/pictures/plan.js';
import { PosedModel } from '../../web/posed-model.js';
import { Viewport } from '../../web/viewport.js';
import { nodePlatform } from '../platform.js';
import { drawGrid } from './grid.js';
import { SoftwareTiles } from './software-tiles.js';

/** three.js has a browser decode a model's images. This has sharp decode the colour textures, since no others are drawn. */
function decodeImages(parser: GLTFParser): GLTFLoaderPlugin {
  const decoded = lazy(async ({ bufferView }: { bufferView: number }) =>
    nodePlatform.images.decode(new Uint8Array(await parser.getDependency('bufferView', bufferView))),
  );
  const assignTexture = parser.assignTexture.bind(parser);
  parser.loadImageSource = async (index) => new Texture(await decoded(parser.json.images[index]));
  parser.assignTexture = async (material, name, ...rest) =>
    name === 'map' ? assignTexture(material, name, ...rest) : null;
  return { name: 'decode-images' };
}

/** Models that are loaded into the rasteriser. */
export class Stage {
  readonly #tiles = new SoftwareTiles();
  readonly #viewport = new Viewport(this.#tiles);
  #models: PosedModel[] = [];

  /** Takes these GLBs in place of those before. */
  async load(glbs: Uint8Array[]): Promise<void> {
    for (const posed of this.#models.splice(0)) posed.dispose();
    this.#models = await Promise.all(glbs.map((glb) => PosedModel.load(new Uint8Array(glb).buffer, decodeImages)));
    this.#tiles.load(this.#models.map(({ root }) => root));
  }

  /** The plan's grid of pictures in RGB, until the next is drawn. */
  draw(plan: SheetPlan): Uint8Array {
    drawGrid(plan, this.#models, this.#viewport, this.#tiles);
    return this.#tiles.pixels;
  }
}
