import type { Skin as GltfSkin, Node } from '@gltf-transform/core';
import type { Visibility } from '@gltf-transform/extensions';
import { Matrix4, Quaternion } from '../../base/algebra.js';
import type { ImageCodec } from '../../base/platform.js';
import { restValue } from '../../edit/keys.js';
import type { Track } from '../../formats/clip.js';
import { splitContainer } from '../../formats/gltf/container.js';
import { readNotes } from '../../formats/notes.js';
import { extractPart, sceneNodes } from '../../motion/extract.js';
import { sampleTrack } from '../../motion/interpolate.js';
import { matrixAt, restWorld } from '../../motion/kinematics.js';
import { lineage, type Model, type Rig, type Skin } from '../../motion/model.js';
import {
  cannotHold,
  type Draft,
  nameGiver,
  nodesByName,
  noteRenamed,
  type Remarks,
  requirePlayable,
  type Source,
  warnOfLoss,
} from '../draft.js';
import { anglesOf, ORDERS } from '../euler.js';
import { Sampler } from '../sampler.js';
import { eulerCurves, straightCurves } from './curves.js';
import { addBindPose, addBlendShapes, addSkin, bindingOf, CENTIMETRES } from './deformers.js';
import { encodeFile, FROM_ZERO } from './file.js';
import { geometryFields, type Piece, weld } from './geometry.js';
import { MaterialWriter } from './materials.js';
import { addModel } from './nodes.js';
import { type NewRecord, ObjectList, plainName, property, ROOT } from './records.js';
import { addTake, type Keyed, noteOtherRates, rateOf, TRANSFORMS } from './takes.js';

// A new binary FBX 7.4 from any model.

const [XYZ] = ORDERS;

/** Extensions whose effect is carried over, or which only say how the data is stored. */
const HELD =
  /^(KHR_(texture_transform|texture_basisu|mesh_quantization|node_visibility|animation_pointer)|EXT_texture_.*|.*_compression)$/;

/** The joints of skins, and the nodes between two of them. */
function bonesOf({ rig, skins }: Model): Set<number> {
  const joints = new Set([...skins.flatMap(({ nodes }) => [...nodes]), ...rig.declaredRoles.values()]);
  return new Set(
    [...joints].flatMap((joint) => {
      const line = lineage(rig, joint);
      return line.slice(0, line.findLastIndex((node) => joints.has(node)) + 1);
    }),
  );
}

const restRotation = (rig: Rig, node: number): Quaternion =>
  new Quaternion().fromArray(restValue(rig, node, 'rotation')).normalize();

/** A bone's rest is its pre-rotation, as a joint's orient is in Maya. Its curves then start from 0, far from gimbal lock. */
function restProperties(rig: Rig, node: number, isBone: boolean): NewRecord[] {
  const angles = anglesOf(restRotation(rig, node), XYZ, [0, 0, 0]);
  const { translation, rotation, scale } = TRANSFORMS;
  return [
    ...(isBone ? [property('PreRotation', 'Vector3D', ...angles)] : []),
    property(translation, translation, ...restValue(rig, node, 'translation').map((value) => value * CENTIMETRES)),
    property(rotation, rotation, ...(isBone ? [0, 0, 0] : angles)),
    property(scale, scale, ...restValue(rig, node, 'scale')),
  ];
}

class SceneWriter {
  readonly list = new ObjectList();
  readonly materials: MaterialWriter;
  readonly names: string[];
  readonly meshes: NonNullable<Draft['meshes']> = new Map();
  readonly #model: Model;
  readonly #nodes: Node[];
  readonly #bones: Set<number>;
  readonly #skins: Map<GltfSkin | null, Skin>;
  readonly #giveName = nameGiver();
  /** By node: its model, and the channels of its morph targets. */
  readonly #ids: bigint[] = [];
  readonly #channels: bigint[][] = [];
  readonly #bound = new Map<bigint, Matrix4>();

  constructor({ asset, model }: Source, codec?: ImageCodec) {
    this.materials = new MaterialWriter(this.list, codec);
    this.#model = model;
    this.#nodes = sceneNodes(asset.document);
    this.#bones = bonesOf(model);
    const inScene = new Set(this.#nodes);
    const skins = asset.document
      .getRoot()
      .listSkins()
      .filter((skin) => skin.listJoints().every((joint) => inScene.has(joint)));
    this.#skins = new Map(skins.map((skin, at) => [skin, model.skins[at]]));
    // Engines bind curves by name, so a bone keeps the name that it shares with a mesh.
    this.names = [...model.rig.names];
    for (const node of new Set([...this.#bones, ...this.names.keys()]))
      this.names[node] = this.#giveName(plainName(model.rig.names[node]));
  }

  async addNodes(): Promise<void> {
    const { rig } = this.#model;
    const hidden = new Set<number>();
    const holders: [node: number, id: bigint, pieces: Omit<Piece, 'slot'>[]][] = [];
    for (const [node, own] of this.#nodes.entries()) {
      const pieces = (own.getMesh()?.listPrimitives() ?? []).flatMap((primitive) => {
        const part = extractPart(primitive, own, node, this.#skins.get(own.getSkin()));
        return part?.triangles ? { part, primitive } : [];
      });
      const isHidden = own.getExtension<Visibility>('KHR_node_visibility')?.getVisible() === false;
      if (isHidden || hidden.has(rig.parents[node])) hidden.add(node);
      const shown = hidden.has(node) ? [property('Visibility', 'Visibility', 0)] : [];
      const isBone = this.#bones.has(node);
      const kind = isBone ? 'LimbNode' : pieces.length > 0 ? 'Mesh' : 'Null';
      const parent = this.#ids[rig.parents[node]] ?? ROOT;
      const id = addModel(this.list, parent, this.names[node], kind, [...restProperties(rig, node, isBone), ...shown]);
      this.#ids.push(id);
      if (pieces.length === 0) continue;
      // A model is a bone or a mesh, never both.
      const name = isBone ? this.#giveName(`${this.names[node]}_mesh`) : this.names[node];
      const [{ part }] = pieces;
      const giveTarget = nameGiver();
      const targets = part.morphs.map((_, at) => giveTarget(plainName(part.targetNames[at] || `target_${at}`)));
      this.meshes.set(node, { name, targets });
      holders.push([node, isBone ? addModel(this.list, id, name, 'Mesh', shown) : id, pieces]);
    }
    for (const holder of holders) await this.#addMesh(...holder);
    if (this.#bound.size > 0) addBindPose(this.list, this.#bound);
  }

  async #addMesh(node: number, id: bigint, given: Omit<Piece, 'slot'>[]): Promise<void> {
    const [model, list] = [this.#model, this.list];
    const { name, targets } = this.meshes.get(node) as { name: string; targets: string[] };
    if (given.some(({ part }) => part.indices.some((vertex) => vertex * 3 >= part.positions.length)))
      throw cannotHold(`Mesh "${name}" has a triangle with a vertex that it lacks.`, 'Export the file again.');
    const materials = [...new Set(given.map(({ primitive }) => primitive.getMaterial()))];
    for (const material of materials) list.connect(await this.materials.idOf(material), id);
    const pieces = given.map((piece) => ({ ...piece, slot: materials.indexOf(piece.primitive.getMaterial()) }));

    // glTF ignores the transform of a skinned mesh's node. FBX does not, so the vertices make up for it.
    const skin = pieces.find(({ part }) => part.skinning)?.part.skinning?.skin;
    const meshWorld = matrixAt(restWorld(model.rig), node);
    const matrix = new Matrix4().makeScale(CENTIMETRES, CENTIMETRES, CENTIMETRES);
    if (skin) matrix.multiply(meshWorld.clone().invert()).multiply(bindingOf(model).spaces.get(skin) as Matrix4);
    const welded = weld(pieces, matrix.determinant() < 0);
    const geometry = list.addTo(id, 'Geometry', name, 'Mesh', geometryFields(welded, matrix));
    if (targets.length > 0) this.#channels[node] = addBlendShapes(list, geometry, welded, targets, matrix);
    if (!skin) return;
    addSkin(list, geometry, { model, ids: this.#ids, skin, meshWorld }, welded);
    for (const own of new Set([node, ...skin.nodes].flatMap((end) => lineage(model.rig, end))))
      if (!this.#bound.has(this.#ids[own])) this.#bound.set(this.#ids[own], bindingOf(model).worlds[own]);
    this.#bound.set(id, meshWorld);
  }

  keysOf(sampler: Sampler): Keyed[] {
    return [...sampler.tracks].flatMap(([node, tracks]) => {
      const times = sampler.momentsOf(node);
      const seconds = Array.from(times, (time) => sampler.secondOf(time));
      const paths = new Set(tracks.map(({ path }) => path));
      return [...paths].flatMap((path) =>
        this.#keyTrack(node, path, seconds, sampleTrack(sampler.track(node, path) as Track, times)),
      );
    });
  }

  #keyTrack(node: number, path: Track['path'], seconds: number[], values: Float32Array): Keyed[] {
    const factor = { translation: CENTIMETRES, weights: 100, rotation: 1, scale: 1 }[path];
    const straight = (): Keyed['curves'] =>
      straightCurves(
        seconds,
        Float64Array.from(values, (value) => value * factor),
        values.length / seconds.length,
      );
    if (path === 'weights') {
      const curves = straight();
      const channels = this.#channels[node]?.slice(0, curves.length) ?? [];
      return channels.map((target, at) => ({ target, property: 'DeformPercent', curves: [curves[at]] }));
    }
    const keyed = { target: this.#ids[node], property: TRANSFORMS[path] };
    if (path !== 'rotation') return [{ ...keyed, curves: straight() }];
    const rest = restRotation(this.#model.rig, node);
    const isBone = this.#bones.has(node);
    const near = isBone ? [0, 0, 0] : anglesOf(rest, XYZ, [0, 0, 0]);
    const undo = isBone ? rest.invert() : new Quaternion();
    const rotations = seconds.map((_, key) =>
      new Quaternion()
        .fromArray(values, key * 4)
        .normalize()
        .premultiply(undo),
    );
    return [{ ...keyed, curves: eulerCurves(seconds, rotations, XYZ, near) }];
  }
}

function nameLosses(remarks: Remarks, { asset, model }: Source): void {
  const nodes = sceneNodes(asset.document);
  const named = (has: (node: Node) => unknown): string[] => model.rig.names.filter((_, at) => has(nodes[at]));
  const warn = (what: string, names: string[]): void => warnOfLoss(remarks, 'FBX', what, names);
  const isShown = new Set(nodes);
  const apart = asset.document
    .getRoot()
    .listNodes()
    .filter((node) => !isShown.has(node));
  const { extensionsUsed = [] } = asset.bytes ? splitContainer(asset.bytes).json : {};
  warn(
    'the nodes of other scenes',
    apart.map((node) => node.getName() || 'unnamed'),
  );
  warn(
    'points and lines',
    named((node) =>
      node
        .getMesh()
        ?.listPrimitives()
        .some((own) => own.getMode() < 4),
    ),
  );
  warn(
    'the lenses of cameras',
    named((node) => node.getCamera()),
  );
  warn(
    'which meshes are levels of detail',
    named((node) => readNotes(node).lod !== undefined),
  );
  warn(
    'the extras of nodes',
    named((node) => Object.keys(Object(node.getExtras())).some((key) => key !== 'motionqc')),
  );
  warn(
    'what these extensions add',
    extensionsUsed.filter((name) => !HELD.test(name)),
  );
}

export async function writeFbx(source: Source, codec?: ImageCodec): Promise<Draft> {
  const { model } = source;
  const remarks: Remarks = { notes: [], warnings: [] };
  for (const clip of model.clips) requirePlayable(model, clip);
  const scene = new SceneWriter(source, codec);
  await scene.addNodes();

  const samplers = model.clips.map((clip) => new Sampler(source, clip));
  const giveName = nameGiver();
  const names = model.clips.map(({ name }) => giveName(plainName(name)));
  const takes = samplers.map((own, at) => addTake(scene.list, names[at], own.length, scene.keysOf(own), FROM_ZERO));
  const fps = rateOf(samplers) ?? 30;

  const why = 'since engines find each by its name';
  noteRenamed(remarks, 'node', model.rig.names, scene.names, why);
  noteRenamed(
    remarks,
    'take',
    model.clips.map(({ name }) => name),
    names,
    why,
  );
  noteOtherRates(remarks, fps, samplers);
  scene.materials.nameLosses(remarks);
  nameLosses(remarks, source);
  return {
    ...remarks,
    bytes: encodeFile(scene.list, takes, fps, samplers[0]?.length ?? 0),
    pair(back) {
      const found = nodesByName(back);
      return scene.names.map((name) => found.get(name) ?? -1);
    },
    takes: names,
    meshes: scene.meshes,
  };
}
