import { Matrix4 } from '../../../base/algebra.js';
import { cleanFBXName, type FBXNode } from '../../../formats/fbx/babylon/index.js';
import { child, kindOf, numbersOf, textOf } from '../../../formats/fbx/records.js';
import { bakeTransforms, topSpaceOf, worldMatrices } from '../../../formats/fbx/transforms.js';
import { lineage, type Rig } from '../../../motion/model.js';
import { poseNode } from '../deformers.js';
import { addModel } from '../nodes.js';
import { block, field, int, type NewRecord, ROOT, type Value } from '../records.js';
import { idIn } from './editor.js';
import type { Fit } from './fit.js';
import type { Original } from './original.js';

/** A joint that was put above others. */
export interface AddedJoint {
  /** In the result's rig. */
  node: number;
  id: bigint;
  /** As the file spells it. */
  name: Value;
  /** The index of the model above it, or -1. */
  parent: number;
  children: bigint[];
}

/** The name by which FBX 6 refers to a model. */
const legacyName = ({ scene }: Original, id?: bigint): string | undefined =>
  scene.graph.objectEntries.find((own) => BigInt(own.id) === id)?.legacyName;

function linkById({ editor }: Original, { id, children }: AddedJoint, above = ROOT): void {
  for (const own of children) {
    const link = editor.above(own).find((old) => old.parent === above);
    if (link) editor.replace(link.record, field('C', 'OO', own, id));
    else editor.list.connect(own, id);
  }
}

function addByName(original: Original, { name, children }: AddedJoint, parent?: bigint): void {
  const { editor } = original;
  const above = legacyName(original, parent) ?? { objectClass: 'Model', name: 'Scene' };
  const below = children.map((own) => legacyName(original, own));
  const fields = [field('Version', int(232)), block('Properties60', []), field('TypeFlags', 'Skeleton')];
  editor.list.objects.push(block('Model', fields, name, 'LimbNode'));
  editor.list.connections.push(field('Connect', 'OO', name, above));
  for (const link of editor.section('Connections')?.children ?? []) {
    const isAbove = typeof above === 'string' ? textOf(link, 2) === above : cleanFBXName(textOf(link, 2)) === 'Scene';
    if (isAbove && below.includes(textOf(link, 1))) editor.replace(link);
  }
  for (const own of below) editor.list.connections.push(field('Connect', 'OO', own ?? '', name));
}

/** Adds the result's new joints, and hangs their children from them. With no transform, they move nothing. */
export function addJoints(original: Original, { places, added }: Fit, rig: Rig): AddedJoint[] {
  const { editor, models, stacks } = original;
  const modelAt = new Map(models.map(({ node }, at) => [places[node], at]));
  return added.map((node, at) => {
    const parent = modelAt.get(lineage(rig, node).find((above) => modelAt.has(above)) ?? NaN) ?? -1;
    const above = models[parent]?.id;
    const id = stacks ? addModel(editor.list, above ?? ROOT, rig.names[node], 'LimbNode', []) : BigInt(at + 1);
    const children = models.filter((own) => rig.parents[places[own.helper ?? own.node]] === node).map((own) => own.id);
    const joint = { node, id, name: { objectClass: 'Model', name: rig.names[node] }, parent, children };
    (stacks ? linkById : addByName)(original, joint, above);
    return joint;
  });
}

/** Takes out the models that are only meshes and that the result lacks, with their geometry, skins and materials. */
export function removeMeshes({ editor, models, scene }: Original, { places }: Fit): void {
  const needed = new Set<number>();
  for (let at = models.length - 1; at >= 0; at--) {
    const { record, parent } = scene.models[at];
    if (needed.has(at) || places[models[at].node] >= 0 || kindOf(record) !== 'Mesh') needed.add(parent);
    else editor.remove(models[at].id);
  }
}

/** A model's world matrix at rest, in the file's own space. */
function restInFile({ scene }: Original, model: number): Float64Array {
  const { turn, factor } = topSpaceOf(scene);
  const world = worldMatrices(scene, bakeTransforms(scene), 0)[model];
  const elements = world?.premultiply(new Matrix4().makeRotationFromQuaternion(turn.invert())).elements;
  const inFile = (value: number, at: number): number =>
    at === 15 ? 1 : value / factor / (at >= 12 ? scene.bakedUnit : 1);
  return Float64Array.from(elements?.map(inFile) ?? new Matrix4().elements);
}

/** Engines distrust a bind pose that lacks a joint above the bound ones, or that names a model which is gone. */
export function updatePoses(original: Original, joints: AddedJoint[]): void {
  const { editor, models, stacks } = original;
  const byName = new Map(joints.length > 0 && !stacks ? models.map(({ id }) => [legacyName(original, id), id]) : []);
  const modelOf = (entry: FBXNode): bigint =>
    idIn(child(entry, 'Node')?.properties[0]) ?? byName.get(textOf(child(entry, 'Node'))) ?? ROOT;
  for (const pose of editor.section('Objects')?.children.filter(({ name }) => name === 'Pose') ?? []) {
    const entries = pose.children.filter(({ name }) => name === 'PoseNode');
    const gone = entries.filter((entry) => editor.isGone(editor.objects.get(modelOf(entry))));
    const added = joints.flatMap(({ id, name, parent, children }): NewRecord[] => {
      if (!entries.some((entry) => children.includes(modelOf(entry)))) return [];
      const above = entries.find((entry) => modelOf(entry) === models[parent]?.id);
      const matrix = above ? Float64Array.from(numbersOf(above, 'Matrix')) : restInFile(original, parent);
      return [stacks ? poseNode(id, matrix) : block('PoseNode', [field('Node', name), field('Matrix', ...matrix)])];
    });
    if (gone.length + added.length === 0) continue;
    for (const entry of gone) editor.replace(entry);
    editor.setFields(pose, [field('NbPoseNodes', int(entries.length - gone.length + added.length))]);
    editor.append(pose, added);
  }
}
