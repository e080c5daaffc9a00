import type { Document, Node, Skin } from '@gltf-transform/core';
import { Matrix4 } from '../../base/algebra.js';
import { createAccessor } from '../gltf/build.js';
import { createHelper, type ModelNodes } from './hierarchy.js';
import type { FbxScene } from './scene.js';
import type { Binding } from './skinning.js';

interface PendingSkin {
  skin: Skin;
  /** World bind space to joint space, for the joints that some mesh is bound to. */
  inverseBinds: Map<Node, Matrix4>;
}

function alike(a: Matrix4, b: Matrix4): boolean {
  const size = Math.max(...a.elements.map(Math.abs));
  return a.elements.every((value, at) => Math.abs(value - b.elements[at]) <= 1e-5 * size);
}

/**
 * Builds glTF skins. Vertices are stored in world bind space, so meshes bound in the same pose share one skin, and
 * each skin lists its whole skeleton: two characters on one rig then have the same joints, whichever they weight.
 */
export class SkinBuilder {
  readonly #document: Document;
  readonly #scene: FbxScene;
  readonly #nodes: Node[];
  readonly #pending: PendingSkin[] = [];

  constructor(document: Document, scene: FbxScene, built: ModelNodes[]) {
    this.#document = document;
    this.#scene = scene;
    this.#nodes = built.map(({ node }) => node);
  }

  /**
   * Returns the skin, each cluster's joint slot (then one more for unweighted vertices, which follow `meshNode`),
   * and the matrix from the mesh node's space to world bind space.
   */
  bind(binding: Binding, meshNode: Node): { skin: Skin; slots: number[]; toBindSpace: Matrix4 } {
    const { axes, unit, bakedUnit } = this.#scene;
    const toBindSpace = new Matrix4().makeScale(unit, unit, unit).multiply(axes).multiply(binding.meshToWorld);
    const fromBindSpace = toBindSpace.clone().invert();
    const joints = binding.clusters.map(({ model, meshToBone }) => ({ node: this.#nodes[model], meshToBone }));
    if (binding.influences.counts.includes(0)) {
      const node = createHelper(this.#document, `${meshNode.getName()}_unweighted`);
      meshNode.addChild(node);
      joints.push({ node, meshToBone: new Matrix4() });
    }
    const binds = joints.map(({ node, meshToBone }): [Node, Matrix4] => [
      node,
      new Matrix4().makeScale(bakedUnit, bakedUnit, bakedUnit).multiply(meshToBone).multiply(fromBindSpace),
    ]);

    const skeleton = this.#skeletonOf(joints.map(({ node }) => node));
    const shared = this.#pending.find(
      ({ skin, inverseBinds }) =>
        skin.listJoints()[0] === skeleton[0] &&
        binds.every(([node, matrix]) => alike(inverseBinds.get(node) ?? matrix, matrix)),
    );
    const { skin, inverseBinds } = shared ?? this.#open();
    for (const node of skeleton) if (!skin.listJoints().includes(node)) skin.addJoint(node);
    for (const [node, matrix] of binds) if (!inverseBinds.has(node)) inverseBinds.set(node, matrix);
    const listed = skin.listJoints();
    return { skin, slots: joints.map(({ node }) => listed.indexOf(node)), toBindSpace };
  }

  /** Gives skeletons with no mesh a skin too, which is how glTF marks joints, and writes the bind matrices. */
  finish(): void {
    const listed = new Set(this.#pending.flatMap(({ skin }) => skin.listJoints()));
    for (const [at, node] of this.#nodes.entries()) {
      if (!this.#scene.models[at].isBone || listed.has(node)) continue;
      const { skin } = this.#open();
      for (const joint of this.#skeletonOf([node])) {
        skin.addJoint(joint);
        listed.add(joint);
      }
    }
    for (const { skin, inverseBinds } of this.#pending) {
      if (inverseBinds.size === 0) continue;
      const values = skin.listJoints().flatMap((joint) => inverseBindOf(joint, inverseBinds).elements);
      const affine = values.map((value, at) => (at % 4 === 3 ? Number(at % 16 === 15) : value));
      skin.setInverseBindMatrices(createAccessor(this.#document, 'MAT4', Float32Array.from(affine)));
    }
    this.#ensureCommonRoot();
  }

  #open(): PendingSkin {
    const pending = { skin: this.#document.createSkin(), inverseBinds: new Map() };
    this.#pending.push(pending);
    return pending;
  }

  /** `joints`, and every bone that hangs from the same topmost bone as one of them, parents first. */
  #skeletonOf(joints: Node[]): Node[] {
    const { models } = this.#scene;
    const tops: number[] = [];
    for (const [at, { parent, isBone }] of models.entries())
      tops[at] = tops[parent] >= 0 ? tops[parent] : isBone ? at : -1;
    const wanted = new Set(joints.map((joint) => tops[this.#nodes.indexOf(joint)]));
    return [...new Set([...this.#nodes.filter((_, at) => models[at].isBone && wanted.has(tops[at])), ...joints])];
  }

  /** glTF requires the joints of a skin to share an ancestor. */
  #ensureCommonRoot(): void {
    const topOf = (node: Node): Node => (node.getParentNode() ? topOf(node.getParentNode() as Node) : node);
    if (this.#pending.every(({ skin }) => new Set(skin.listJoints().map(topOf)).size === 1)) return;
    const [scene] = this.#document.getRoot().listScenes();
    const root = createHelper(this.#document, 'RootNode');
    for (const top of scene.listChildren()) root.addChild(top);
    scene.addChild(root);
  }
}

/** A joint that no cluster mentions is taken to have been at rest against its parent. */
function inverseBindOf(node: Node | null, known: Map<Node, Matrix4>): Matrix4 {
  if (!node) return new Matrix4();
  const own = known.get(node);
  if (own) return own;
  const local = new Matrix4().fromArray(node.getMatrix());
  return (local.determinant() === 0 ? local.identity() : local.invert()).multiply(
    inverseBindOf(node.getParentNode(), known),
  );
}
