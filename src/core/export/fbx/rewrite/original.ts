import type { Node } from '@gltf-transform/core';
import type { Platform } from '../../../base/platform.js';
import type { ReadOptions } from '../../../formats/asset.js';
import type { FBXBlendShapeChannelData, FBXDocument } from '../../../formats/fbx/babylon/index.js';
import { isBinary } from '../../../formats/fbx/parse/binary.js';
import { parseFbx } from '../../../formats/fbx/parse/index.js';
import type { Places } from '../../../formats/fbx/parse/values.js';
import { type ConvertedScene, convertScene } from '../../../formats/fbx/read.js';
import { type FbxScene, readScene } from '../../../formats/fbx/scene.js';
import { Resources } from '../../../formats/resources.js';
import { extractModel, sceneNodes } from '../../../motion/extract.js';
import type { Model } from '../../../motion/model.js';
import { FbxEditor, idIn } from './editor.js';

/** The FBX that a result was made from, both as records and as the model that was read from them. */
export interface Original extends Omit<ConvertedScene, 'nodes'> {
  scene: FbxScene;
  editor: FbxEditor;
  model: Model;
  /** The document's nodes, as the model's rig numbers them. */
  nodes: Node[];
  /** For each of the scene's models: its id, and its nodes in the rig. */
  models: { id: bigint; node: number; helper?: number }[];
  morphed: Map<Node, FBXBlendShapeChannelData[]>;
  /** For each take, the id of its stack. Undefined in FBX 6, which has none. */
  stacks?: bigint[];
  /** Why its records cannot be rewritten, if so. */
  obstacle?: string;
}

const FIRST_VERSION = 6000;

function obstacleIn(bytes: Uint8Array, { version }: FBXDocument, isInOrder: boolean): string | undefined {
  if (version < FIRST_VERSION) return `the input is FBX ${version / 1000}, from before 2005`;
  if (!isInOrder) return 'the input mixes the layouts of FBX 6 and FBX 7, or has two objects of one id';
  return isBinary(bytes) && bytes[22] !== 0 ? 'the input is big-endian' : undefined;
}

export async function openOriginal(
  platform: Platform,
  bytes: Uint8Array,
  path: string,
  options: ReadOptions,
): Promise<Original> {
  const places: Places = new Map();
  const scene = readScene(parseFbx(bytes, options.encoding, places));
  const converted = await convertScene(
    scene,
    path,
    new Resources(platform, path, options.root),
    platform.images,
    options,
  );
  const editor = new FbxEditor(bytes, scene.file, places);
  const nodes = sceneNodes(converted.reading.document);
  const index = new Map(nodes.map((node, at) => [node, at]));
  const stacks = [...editor.objects].flatMap(([id, { name }]) => (name === 'AnimationStack' ? id : []));
  const models = scene.models.map(({ record }, at) => {
    const { node, helper } = converted.nodes[at];
    return { id: idIn(record.properties[0]) ?? 0n, node: index.get(node) ?? -1, helper: helper && index.get(helper) };
  });
  const isByName = editor.objects.size === 0;
  const isInOrder =
    isByName ||
    (models.every(({ id }, at) => editor.objects.get(id) === scene.models[at].record) &&
      (stacks.length === converted.takes.length || converted.reading.animations.length === 0));
  const model = extractModel(converted.reading);
  return {
    ...converted,
    scene,
    editor,
    model,
    nodes,
    models,
    stacks: isByName ? undefined : stacks,
    obstacle: obstacleIn(bytes, scene.file, isInOrder),
  };
}
