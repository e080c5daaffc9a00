import type { Document } from '@gltf-transform/core';
import { removeAnimation, writeClip } from '../edit/animations.js';
import { bindClip, planBinding, requireSameHierarchy } from '../edit/bind.js';
import type { Asset } from '../formats/asset.js';
import { readAsset } from '../formats/read.js';
import { Character, type CharacterFacts, Performance } from '../measure/subject.js';
import { extractModel } from '../motion/extract.js';
import type { Clip, Model } from '../motion/model.js';
import { loadRigMap } from '../rig/rig-map.js';
import type { Config, Layer } from './config.js';
import { displayPath } from './discover.js';
import { layersFor, matchesName, mergeLayers, readOptionsFor, type Settings } from './settings.js';

/** A file that has been read and given its settings. */
export interface OpenFile {
  asset: Asset;
  /** The file's own content. */
  model: Model;
  /** What is measured and shown: the file, or the lent mesh playing the file's clips. */
  character: Character;
  document: Document;
  layers: Layer[];
}

/** With `measureOnly`, the file's document must not be written. */
export async function openFile(path: string, config: Config, measureOnly = false): Promise<OpenFile> {
  return openAsset(await readAsset(path, { ...readOptionsFor(config, path), measureOnly }), config);
}

export async function openAsset(asset: Asset, config: Config): Promise<OpenFile> {
  const model = extractModel(asset.document, asset.animations);
  const layers = layersFor(config, asset.path);
  const settings = mergeLayers(layers);
  const borrows = settings.mesh && model.parts.length === 0 && model.clips.length > 0;
  const document = borrows ? await lendMesh(model, asset.path, settings.mesh as string, config) : asset.document;
  const character = new Character(borrows ? extractModel(document) : model, asset.path, characterFacts(settings));
  return { asset, model, character, document, layers };
}

async function lendMesh(model: Model, path: string, meshPath: string, config: Config): Promise<Document> {
  const { document } = await readAsset(meshPath, readOptionsFor(config, meshPath));
  document.getRoot().listAnimations().forEach(removeAnimation);
  const body = extractModel(document);
  const binding = planBinding(model, body);
  requireSameHierarchy(binding, body, displayPath(meshPath), path);
  for (const clip of model.clips) writeClip(document, bindClip(model, clip, body, binding));
  return document;
}

/** A clip with the settings that match its name, or the name that its file gives it. */
export function openClip(
  { character, layers }: Pick<OpenFile, 'character' | 'layers'>,
  clip: Clip,
): { clip: Performance; settings: Settings } {
  const settings = mergeLayers(layers, [clip.name, character.nameOf(clip).text]);
  return { clip: new Performance(character, clip, settings), settings };
}

function characterFacts({ size, rigMap, props }: Settings): CharacterFacts {
  return {
    size,
    rigMap: rigMap ? loadRigMap(rigMap) : undefined,
    isProp: props === undefined ? undefined : (name) => matchesName(props, name),
  };
}
