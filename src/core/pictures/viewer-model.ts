import type { Document, Texture } from '@gltf-transform/core';
import { splitContainer } from '../formats/gltf/container.js';
import { topNodes } from '../formats/gltf/scenes.js';
import { writeAsset } from '../formats/write.js';
import type { OpenFile } from '../gate/open.js';
import type { Project } from '../gate/project.js';
import { textureSize } from '../measure/costs.js';
import type { Model } from '../motion/model.js';

/** Pixels along a side. */
const LARGEST_TEXTURE = 512;
/** A texture up to twice that size is left as it is, if it has no more bytes than this. */
const LIGHT_BYTES = 150_000;
const DRAWN_TYPES = ['image/png', 'image/jpeg', 'image/webp'];

function isLight(texture: Texture): boolean {
  return (
    DRAWN_TYPES.includes(texture.getMimeType()) &&
    (texture.getImage()?.length ?? 0) < LIGHT_BYTES &&
    textureSize(texture).every((side) => side <= 2 * LARGEST_TEXTURE)
  );
}

/** three.js shows one scene, and knows neither pointers nor hidden nodes. Nothing is fetched for it, even from a data URI. */
function playsAsJudged(bytes: Uint8Array<ArrayBuffer>): boolean {
  const { scenes = [], extensionsUsed = [], buffers = [], images = [] } = splitContainer(bytes).json;
  if ([...buffers, ...images].some(({ uri }) => uri !== undefined)) return false;
  return scenes.length <= 1 && !extensionsUsed.some((name) => /^KHR_(animation_pointer|node_visibility)$/.test(name));
}

/** Leaves one scene, of the nodes that were judged, without the meshes that are hidden. */
function showAsJudged(document: Document, models: Model[]): void {
  const root = document.getRoot();
  if (root.listScenes().length > 1) {
    const tops = topNodes(document).filter((node) => !node.getParentNode());
    for (const scene of root.listScenes()) scene.dispose();
    const scene = document.createScene();
    for (const node of tops) scene.addChild(node);
    root.setDefaultScene(scene);
  }
  const measured = new Set(models.flatMap(({ rig, parts }) => parts.map(({ node }) => rig.sourceIndices[node])));
  for (const [index, node] of root.listNodes().entries())
    if (!measured.has(index) && !node.getExtension('EXT_mesh_gpu_instancing'))
      node.setMesh(null).setSkin(null).setWeights([]);
}

/**
 * A self-contained GLB of the character for three.js, with small colour textures and no others. It may change the
 * body's document, so it is made after the file has been judged.
 */
export async function viewerModel(
  { platform }: Project,
  { asset, body, character, others, isCut }: OpenFile,
): Promise<Uint8Array> {
  const root = body.document.getRoot();
  const isWhole =
    asset === body &&
    !isCut &&
    !asset.scale &&
    asset.format === 'glb' &&
    !asset.compressed &&
    asset.resources.used.size === 0 &&
    asset.warnings.length === 0;
  if (isWhole && asset.bytes && playsAsJudged(asset.bytes) && root.listTextures().every(isLight)) return asset.bytes;

  showAsJudged(
    body.document,
    [character, ...others].map(({ model }) => model),
  );
  const colours = new Set(root.listMaterials().map((material) => material.getBaseColorTexture()));
  for (const texture of root.listTextures()) {
    // Where nothing can shrink a picture, as in a page, it is drawn as it is.
    const isKept = platform.images ? isLight(texture) : DRAWN_TYPES.includes(texture.getMimeType());
    if (colours.has(texture) && isKept) continue;
    const image = colours.has(texture) && texture.getImage();
    // One that is KTX2 or damaged goes too: the motion can be judged in plain colours.
    const small = image && (await platform.images?.shrink(image, LARGEST_TEXTURE).catch(() => undefined));
    if (small) texture.setImage(small.bytes).setMimeType(small.mimeType);
    else texture.dispose();
  }
  for (const extension of root.listExtensionsUsed())
    if (/^(KHR|EXT)_texture_(basisu|avif|webp)$/.test(extension.extensionName)) extension.dispose();
  return writeAsset(body, character.model, { fromDocument: true });
}
