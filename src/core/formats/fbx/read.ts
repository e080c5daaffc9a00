import type { Node } from '@gltf-transform/core';
import { parse } from 'pathe';
import type { ImageCodec } from '../../base/platform.js';
import type { StoredAnimation } from '../animations.js';
import type { Reading, ReadOptions } from '../asset.js';
import { BakedClip } from '../baked-clip.js';
import { createDocument } from '../gltf/build.js';
import type { Resources } from '../resources.js';
import type { FBXBlendShapeChannelData } from './babylon/index.js';
import { buildHierarchy, type ModelNodes, transformTracks } from './hierarchy.js';
import { ImageFinder } from './images.js';
import { MaterialBuilder } from './materials.js';
import { buildMeshes } from './meshes.js';
import { bakeWeights } from './morphs.js';
import { warnOfOmissions } from './omissions.js';
import { parseFbx } from './parse/index.js';
import { type FbxScene, readScene } from './scene.js';
import { readTakes, type Take, wasMovedToZero } from './takes.js';
import { bakeTransforms } from './transforms.js';

/** The rate at which Autodesk's SDK, and so Unity, counts the frames of a file that states none. */
const SDK_FPS = 30;

/** Converts FBX to a document in metres and Y up, with every take baked on each frame at the file's own rate. */
export async function readFbx(
  bytes: Uint8Array<ArrayBuffer>,
  path: string,
  files: Resources,
  codec?: ImageCodec,
  options: ReadOptions = {},
): Promise<Reading> {
  return (await convertScene(readScene(parseFbx(bytes, options.encoding)), path, files, codec, options)).reading;
}

/** A reading, and what in it stands for which of the file's objects. */
export interface ConvertedScene {
  reading: Reading;
  /** For each model. */
  nodes: ModelNodes[];
  morphed: Map<Node, FBXBlendShapeChannelData[]>;
  /** In the file's order. `animation` is its place among the reading's; a placeholder has none. */
  takes: (Take & { animation?: number })[];
}

export async function convertScene(
  scene: FbxScene,
  path: string,
  files: Resources,
  codec?: ImageCodec,
  { importedFrames = [] }: ReadOptions = {},
): Promise<ConvertedScene> {
  const fps = scene.statedFps ?? SDK_FPS;
  const wanted = importedFrames.map((frame) => frame / fps);
  const takes: ConvertedScene['takes'] = scene.models.length > 0 ? readTakes(scene, wanted) : [];
  const rest = bakeTransforms(scene);
  const baked = takes.map((take) => bakeTransforms(scene, take));

  const document = createDocument();
  const nodes = buildHierarchy(document, scene, rest, baked);
  const materials = new MaterialBuilder(document, scene, new ImageFinder(scene, files, parse(path).name, codec));
  const morphed = await buildMeshes(document, scene, nodes, materials, [rest, ...baked]);

  const firstBone = scene.models.findIndex((model) => model.isBone);
  const anchor = nodes[firstBone] ?? nodes[0];
  const animations: StoredAnimation[] = [];
  const timelines: Reading['timelines'] = [];
  for (const [index, take] of takes.entries()) {
    const clip = new BakedClip(take.name, scene.fps, take.times);
    for (const [at, model] of nodes.entries())
      for (const track of transformTracks(model, baked[index][at])) clip.add(...track);
    for (const [node, channels] of morphed) {
      const weights = bakeWeights(channels, take);
      if (weights) clip.add(node, 'weights', weights);
    }
    if (clip.isEmpty && take.isPlaceholder) continue;
    take.animation = animations.push(clip.finish(anchor.node)) - 1;
    timelines.push({ start: take.fileTimes[0], fps, isMoved: wasMovedToZero(scene, take) });
  }
  warnOfOmissions(scene);
  return { reading: { document, animations, timelines, warnings: scene.warnings }, nodes, morphed, takes };
}
