import type { Document, Skin as GltfSkin, Node } from '@gltf-transform/core';
import { highest } from '../base/series.js';
import { sceneNodes } from '../motion/extract.js';
import type { Model, Skin } from '../motion/model.js';
import type { Character } from '../rig/character.js';
import { words } from '../rig/names.js';
import { type BoundSkeleton, boundSkeleton } from './bound-skeleton.js';

/** A file's model, with the document's node for each of the rig's. */
export interface Source {
  document: Document;
  model: Model;
  nodes: Node[];
}

/** What parts are joined to, as it was before any of them. */
export interface Body extends Source {
  character: Character;
  /** The skin with the most joints, in the model and in the document. */
  skin?: Skin;
  written?: GltfSkin;
  skeleton: BoundSkeleton;
  head?: number;
}

export function sourceOf(document: Document, model: Model): Source {
  return { document, model, nodes: sceneNodes(document) };
}

/** The nodes whose meshes a skin deforms. */
export function nodesSkinnedBy({ model, nodes }: Source, skin: Skin): Node[] {
  const shown = model.parts.find(({ skinning }) => skinning?.skin === skin);
  // Hidden meshes and lower levels of detail are no parts of the model, and share the skin all the same.
  return shown ? nodes.filter((node) => node.getMesh() && node.getSkin() === nodes[shown.node].getSkin()) : [];
}

export function bodyFrom(document: Document, character: Character): Body {
  const { model, roles } = character;
  const source = sourceOf(document, model);
  const skin = highest(
    new Set(model.parts.flatMap(({ skinning }) => skinning?.skin ?? [])),
    ({ nodes }) => nodes.length,
  );
  return {
    ...source,
    character,
    skin,
    written: (skin && nodesSkinnedBy(source, skin)[0].getSkin()) ?? undefined,
    skeleton: boundSkeleton(model, skin),
    head:
      roles.joints.get('head') ??
      [...model.rig.joints, ...model.rig.names.keys()].find((node) => words(model.rig.names[node]).includes('head')),
  };
}
