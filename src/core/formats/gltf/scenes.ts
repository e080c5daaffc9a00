import type { Document, Node, Scene } from '@gltf-transform/core';
import type { StoredAnimation } from '../animations.js';

const played = new WeakMap<Document, Scene[]>();

/** Notes the scenes that clips play in: each that holds an animated node which none before it does, the default first. */
export function findPlayedScenes(document: Document, animations: StoredAnimation[]): void {
  const root = document.getRoot();
  const unplaced = new Set(animations.flatMap(({ channels }) => channels.flatMap(({ node }) => node ?? [])));
  const scenes = [...new Set([root.getDefaultScene() ?? [], root.listScenes()].flat())].filter((scene) => {
    const before = unplaced.size;
    scene.traverse((node: Node) => unplaced.delete(node));
    return unplaced.size < before;
  });
  if (scenes.length > 0) played.set(document, scenes);
}

/** The top nodes of the scenes that clips play in, else of the default scene; with no scene, every node. */
export function topNodes(document: Document): Node[] {
  const root = document.getRoot();
  const scenes = played.get(document) ?? [root.getDefaultScene() ?? root.listScenes().slice(0, 1)].flat();
  return scenes.length > 0 ? scenes.flatMap((scene) => scene.listChildren()) : root.listNodes();
}
