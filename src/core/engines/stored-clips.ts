import type { Document, Node } from '@gltf-transform/core';
import { dirname, relative } from 'pathe';
import type { Platform } from '../base/platform.js';
import type { Layer } from '../config/config.js';
import type { Asset } from '../formats/asset.js';
import type { ClipStore } from '../formats/clip-store.js';
import { createAccessor, createDocument } from '../formats/gltf/build.js';
import { Resources } from '../formats/resources.js';
import { type Model, POSE } from '../motion/model.js';
import type { Decoder, Nodes, SkinnedMesh } from './decoder.js';
import { layerOf, ProjectFiles } from './project-files.js';

// A clip in an engine's own file is judged as that file's, on the model that plays it. An engine's reader lists the file
// in `stores`, gives it a `storeLayer`, and names it as the `file` of each use. The engine's decoder makes the keys.

const DECODERS: Record<ClipStore['engine'], () => Promise<Decoder>> = {
  godot: async () => (await import('./godot/decode.js')).decodeGodot,
  unity: async () => (await import('./unity/decode.js')).decodeUnity,
};

/** The file is judged on the first model, and a set on its own. Here `model` is an absolute path. */
export function storeLayer(file: string, stores: ClipStore[]): Layer {
  const stored = stores.map((store) => ({ ...store, model: store.model && relative(dirname(file), store.model) }));
  return layerOf(file, { stored });
}

function addMesh(document: Document, nodes: Node[], { name, joints, inverseBinds, surfaces }: SkinnedMesh): void {
  const skin = document.createSkin().setInverseBindMatrices(createAccessor(document, 'MAT4', inverseBinds));
  for (const joint of joints) skin.addJoint(nodes[joint]);
  const mesh = document.createMesh(name);
  for (const { positions, triangles, slots, weights } of surfaces) {
    const primitive = document
      .createPrimitive()
      .setAttribute('POSITION', createAccessor(document, 'VEC3', positions))
      .setIndices(createAccessor(document, 'SCALAR', triangles));
    const sets = slots.length / 4 / (positions.length / 3);
    for (let set = 0; set < sets; set++) {
      const isInSet = (_: number, at: number): boolean => (at >> 2) % sets === set;
      primitive.setAttribute(`JOINTS_${set}`, createAccessor(document, 'VEC4', slots.filter(isInSet)));
      primitive.setAttribute(`WEIGHTS_${set}`, createAccessor(document, 'VEC4', weights.filter(isInSet)));
    }
    mesh.addPrimitive(primitive);
  }
  document.getRoot().listScenes()[0].addChild(document.createNode(name).setMesh(mesh).setSkin(skin));
}

/** The file at the absolute path `file`, as a model that has the nodes of `body`, in their order, and only its own meshes. */
export async function readStore(
  platform: Platform,
  file: string,
  { engine, details }: ClipStore,
  body?: Model,
): Promise<Asset> {
  const files = new ProjectFiles(platform, dirname(file), [file]);
  const decode = await DECODERS[engine]?.();
  const { clips = [], nodes: own, meshes = [], warnings = [] } = (await decode?.(files, file, details, body)) ?? {};
  const { names, parents, rest, joints } = body?.rig ?? (own as Nodes);
  const document = createDocument();
  const nodes = names.map((name, at) => {
    const [x, y, z, i, j, k, w, ...scale] = rest.subarray(at * POSE, (at + 1) * POSE);
    return document
      .createNode(name)
      .setTranslation([x, y, z])
      .setRotation([i, j, k, w])
      .setScale([scale[0], scale[1], scale[2]]);
  });
  for (const [at, node] of nodes.entries()) (nodes[parents[at]] ?? document.getRoot().listScenes()[0]).addChild(node);
  for (const mesh of meshes) addMesh(document, nodes, mesh);
  // Without a skin, the joints are the nodes that the clips move.
  if (body ? body.skins.length > 0 : joints.length > 0 && meshes.length === 0) {
    const skin = document.createSkin();
    for (const joint of joints) skin.addJoint(nodes[joint]);
  }
  const animations = clips.map(({ name, declaredFps, tracks }) => ({
    name,
    fps: declaredFps,
    channels: tracks.map((track) => ({ ...track, node: nodes[track.node] })),
  }));
  const path = files.show(file);
  const resources = new Resources(platform, path);
  return { document, animations, warnings, path, format: engine, size: files.size(file), resources };
}
