import {
  type Document,
  type Extension,
  Material,
  type Mesh,
  type Node,
  type Property,
  PropertyType,
  Texture,
} from '@gltf-transform/core';
import { copyToDocument, createDefaultPropertyResolver } from '@gltf-transform/functions';
import type { Foreign } from './foreign.js';

/** Copies nodes from a part's document into the body's, with their meshes, materials, textures and extensions. */
export class PartCopier {
  readonly #target: Document;
  readonly #source: Document;
  readonly #resolve: (property: Property) => Property;
  readonly #copies = new Map<Property, Property>();

  /** `nodes` are all that may be asked for. Their meshes share accessors, so all are copied before any is changed. */
  constructor(target: Document, source: Document, nodes: Node[]) {
    this.#target = target;
    this.#source = source;
    this.#resolve = createDefaultPropertyResolver(target, source);
    for (const extension of source.getRoot().listExtensionsUsed()) {
      const own = target.createExtension(extension.constructor as new (document: Document) => Extension);
      if (extension.isRequired()) own.setRequired(true);
    }
    for (const mesh of nodes.flatMap((node) => node.getMesh() ?? [])) this.#copy(mesh);
  }

  #copy<Kind extends Property>(property: Kind): Kind {
    if (!this.#copies.has(property))
      for (const [from, to] of copyToDocument(this.#target, this.#source, [property], this.#resolve))
        this.#copies.set(from, to);
    return this.#copies.get(property) as Kind;
  }

  /** A node without its skin, with the children that `isWanted`, and theirs. */
  node(node: Node, isWanted: (child: Node) => boolean = () => false): Node {
    const copy = this.#target.createNode(node.getName()).setExtras(node.getExtras()).setWeights(node.getWeights());
    copy.setTranslation(node.getTranslation()).setRotation(node.getRotation()).setScale(node.getScale());
    const mesh = node.getMesh();
    if (mesh) copy.setMesh(this.#copy(mesh));
    for (const extension of node.listExtensions()) copy.setExtension(extension.extensionName, this.#copy(extension));
    for (const child of node.listChildren().filter(isWanted)) copy.addChild(this.node(child, isWanted));
    return copy;
  }

  /** A node for a skinned mesh, whose own transform counts for nothing. The mesh is its alone, to be bound anew. */
  skinnedNode(node: Node): Node {
    const copy = this.node(node).setTranslation([0, 0, 0]).setRotation([0, 0, 0, 1]).setScale([1, 1, 1]);
    const mesh = node.getMesh() as Mesh;
    // Of several nodes that show one mesh, the last takes the mesh itself.
    node.setMesh(null);
    if (!mesh.listParents().some(({ propertyType }) => propertyType === PropertyType.NODE)) return copy;
    const own = this.#copy(mesh).clone();
    for (const primitive of own.listPrimitives()) {
      const twin = primitive.clone();
      for (const target of primitive.listTargets()) twin.removeTarget(target).addTarget(target.clone());
      own.removePrimitive(primitive).addPrimitive(twin);
    }
    return copy.setMesh(own);
  }

  /** The unknown extensions of the materials that were copied. Those of nodes name nodes of the part's own file. */
  foreign({ owners, textures }: Foreign): Foreign {
    const kept = [...owners].filter(([owner]) => owner instanceof Material && this.#copies.has(owner));
    return {
      owners: new Map(kept.map(([owner, extensions]) => [this.#copy(owner), extensions])),
      textures:
        kept.length > 0 ? textures.map(({ image, sampler }) => ({ image: image && this.#copy(image), sampler })) : [],
    };
  }

  /** Parts cut from one character each bring its texture and material, and one of each is enough. */
  shareDuplicates(): void {
    const root = this.#target.getRoot();
    const copies = new Set(this.#copies.values());
    const lists: Property[][] = [root.listTextures(), root.listMaterials()];
    for (const list of lists) {
      for (const copy of list.filter((property) => copies.has(property))) {
        const ignored = new Set(copy instanceof Texture ? ['name', 'uri'] : ['uri']);
        const first = list.find((other) => !copies.has(other) && other.equals(copy, ignored));
        if (!first) continue;
        for (const parent of copy.listParents())
          if (parent.propertyType !== PropertyType.ROOT) parent.swap(copy, first);
        copy.dispose();
      }
    }
  }
}
