import {
  type AnimationAction,
  AnimationClip,
  AnimationMixer,
  Group,
  LoadingManager,
  LoopOnce,
  type Material,
  Mesh,
  type Object3D,
  Texture,
  Vector3,
} from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import type { Marker, SkeletonView } from '../core/pictures/plan.js';
import { Bones } from './bones.js';
import { faintMaterial, ghostMaterial, simplified } from './materials.js';

/** Faint meshes are on a layer of their own, so that they cast no shadow. */
export const FAINT_LAYER = 1;

/** A model that can be posed on any of its clips. */
export class PosedModel {
  readonly root = new Group();
  readonly hasMesh: boolean;
  readonly #nodes: Object3D[];
  /** Each with its glTF node and its own material. */
  readonly #meshes: { mesh: Mesh; node: number; material: Material }[] = [];
  readonly #faint = faintMaterial();
  readonly #mixer: AnimationMixer;
  readonly #clips: AnimationClip[];
  /** The mixer keeps one action for each clip, so each part of a mix has copies of its own. */
  readonly #copies = new Map<string, AnimationClip>();
  /** The morph weights that the last pose set, with what they were. */
  readonly #raised: { weights: number[]; target: number; own: number }[] = [];
  #action?: AnimationAction;
  #bones?: Bones;
  #ghost?: Material;

  static async load(glb: ArrayBuffer, ...plugins: Parameters<GLTFLoader['register']>[0][]): Promise<PosedModel> {
    // Everything is inside the GLB, so any other address is a stranger's and is never asked for.
    const manager = new LoadingManager().setURLModifier((url) => (/^(blob|data):/.test(url) ? url : 'data:,'));
    const loader = new GLTFLoader(manager);
    for (const plugin of plugins) loader.register(plugin);
    const gltf = await loader.parseAsync(glb, '');
    return new PosedModel(gltf.scene, await gltf.parser.getDependencies('node'), gltf.animations);
  }

  private constructor(scene: Object3D | undefined, nodes: Object3D[], clips: AnimationClip[]) {
    this.#nodes = nodes;
    this.#clips = clips;
    this.#mixer = new AnimationMixer(this.root);
    if (scene) this.root.add(scene);
    for (const node of nodes) {
      if (node.userData.motionqc?.lod > 0) node.visible = false;
      // Skeletons may lie outside the scene; other scenes' meshes are not drawn.
      if (!node.parent) this.root.add(Object.assign(node, { visible: !scene }));
    }
    const indices = new Map<Object3D | null, number>(nodes.map((node, index) => [node, index]));
    const materials = new Map<Material, Material>();
    this.root.traverseVisible((object) => {
      if ('isLight' in object) object.layers.disableAll();
      if (!(object instanceof Mesh)) return;
      materials.set(
        object.material,
        materials.get(object.material) ?? simplified(object.material, 'isSkinnedMesh' in object),
      );
      object.material = materials.get(object.material);
      object.frustumCulled = false;
      // The primitives of a mesh that has several are its node's children.
      const node = indices.get(object) ?? indices.get(object.parent) ?? -1;
      this.#meshes.push({ mesh: object, node, material: object.material });
    });
    this.hasMesh = this.#meshes.length > 0;
  }

  makeGhost(): void {
    this.#ghost ??= ghostMaterial();
    for (const { mesh } of this.#meshes) mesh.material = this.#ghost;
  }

  /** Draws the meshes of these nodes as they are, and the others faintly. */
  showSolid(nodes?: number[]): void {
    const solid = nodes && new Set(nodes);
    for (const { mesh, node, material } of this.#meshes) {
      const isSolid = solid?.has(node) ?? true;
      mesh.material = isSolid ? material : this.#faint;
      mesh.layers.set(isSolid ? 0 : FAINT_LAYER);
    }
  }

  /** The skeleton stands in for a missing mesh; with `overlay` it is drawn through the mesh too. */
  showBones(skeleton: SkeletonView, overlay = false): void {
    if (this.hasMesh && !overlay && !this.#bones) return;
    // Each clip of a file may be another character's.
    if (this.#bones && String(this.#bones.skeleton.bones) !== String(skeleton.bones)) {
      this.#bones.mesh.removeFromParent().dispose();
      this.#bones = undefined;
    }
    this.#bones ??= new Bones(skeleton, this.#nodes, this.#ghost);
    const { mesh } = this.#bones;
    Object.assign(mesh.material, { depthTest: !this.hasMesh, transparent: this.hasMesh || this.#ghost !== undefined });
    this.root.add(Object.assign(mesh, { visible: overlay || !this.hasMesh, renderOrder: 1 }));
  }

  /** Clip -1 is the rest pose. `morph` names a target to give its full weight. */
  pose(clip: number, time: number, morph?: string): void {
    for (const { weights, target, own } of this.#raised.splice(0)) weights[target] = own;
    const action = clip < 0 ? undefined : this.#mixer.clipAction(this.#clips[clip]);
    if (action !== this.#action) this.#mixer.stopAllAction();
    this.#action = action;
    if (action) action.reset().setLoop(LoopOnce, 1).play().clampWhenFinished = true;
    this.#mixer.setTime(time);
    for (const { mesh } of morph === undefined ? [] : this.#meshes) {
      const [weights, target] = [mesh.morphTargetInfluences, mesh.morphTargetDictionary?.[morph ?? '']];
      if (!weights || typeof target !== 'number') continue;
      this.#raised.push({ weights, target, own: weights[target] });
      weights[target] = 1;
    }
    this.#settle();
  }

  /** Poses it on several clips at once, each at its own time and weight. A clip may be given more than once. */
  mix(parts: { clip: number; time: number; weight: number }[]): void {
    this.#mixer.stopAllAction();
    this.#action = undefined;
    for (const [slot, { clip, time, weight }] of parts.entries()) {
      const key = `${slot} ${clip}`;
      const { duration, tracks } = this.#clips[clip];
      const copy = this.#copies.get(key) ?? new AnimationClip(key, duration, tracks);
      this.#copies.set(key, copy);
      Object.assign(this.#mixer.clipAction(copy).play(), { paused: true, time, weight });
    }
    this.#mixer.update(0);
    this.#settle();
  }

  #settle(): void {
    this.root.updateMatrixWorld(true);
    this.#bones?.update();
  }

  position(node: number): Vector3 {
    return this.#nodes[node] ? new Vector3().setFromMatrixPosition(this.#nodes[node].matrixWorld) : new Vector3();
  }

  placeOf({ node, position }: Marker): Vector3 {
    return position ? new Vector3(...position) : this.position(node);
  }

  dispose(): void {
    this.showSolid();
    this.root.removeFromParent().traverse((object) => {
      if ('skeleton' in object) (object.skeleton as { dispose(): void }).dispose();
      if (!(object instanceof Mesh)) return;
      object.geometry.dispose();
      if (object.material.map instanceof Texture) object.material.map.dispose();
    });
  }
}
