import { Matrix4 } from '../../../base/algebra.js';
import type { FBXNode } from '../../../formats/fbx/babylon/index.js';
import { child, kindOf, numbersOf } from '../../../formats/fbx/records.js';
import { bakeTransforms, topSpaceOf, worldMatrices } from '../../../formats/fbx/transforms.js';
import { lineage, type Rig } from '../../../motion/model.js';
import { poseNode } from '../deformers.js';
import { addModel } from '../nodes.js';
import { field, int, type NewRecord, ROOT } from '../records.js';
import { idIn } from './editor.js';
import type { Fit } from './fit.js';
import type { Original } from './original.js';

/** A joint that was put above others. */
export interface AddedJoint {
  /** In the result's rig. */
  node: number;
  id: bigint;
  /** The index of the model above it, or -1. */
  parent: number;
  children: bigint[];
}

/** Adds the result's new joints, and hangs their children from them. With no transform, they move nothing. */
export function addJoints({ editor, models }: Original, { places, added }: Fit, rig: Rig): AddedJoint[] {
  const modelAt = new Map(models.map(({ node }, at) => [places[node], at]));
  return added.map((node) => {
    const parent = modelAt.get(lineage(rig, node).find((above) => modelAt.has(above)) ?? NaN) ?? -1;
    const above = models[parent]?.id ?? ROOT;
    const id = addModel(editor.list, above, rig.names[node], 'LimbNode', []);
    const children = models.filter((own) => rig.parents[places[own.helper ?? own.node]] === node).map((own) => own.id);
    for (const own of children) {
      const link = editor.above(own).find((old) => old.parent === above);
      if (link) editor.replace(link.record, field('C', 'OO', own, id));
      else editor.list.connect(own, id);
    }
    return { node, id, parent, children };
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
  const { editor, models } = original;
  const modelOf = (entry: FBXNode): bigint => idIn(child(entry, 'Node')?.properties[0]) ?? ROOT;
  for (const pose of [...editor.objects.values()].filter(({ name }) => name === 'Pose')) {
    const entries = pose.children.filter(({ name }) => name === 'PoseNode');
    const gone = entries.filter((entry) => editor.isGone(editor.objects.get(modelOf(entry))));
    const added = joints.flatMap(({ id, parent, children }): NewRecord[] => {
      if (!entries.some((entry) => children.includes(modelOf(entry)))) return [];
      const above = entries.find((entry) => modelOf(entry) === models[parent]?.id);
      return [poseNode(id, above ? Float64Array.from(numbersOf(above, 'Matrix')) : restInFile(original, parent))];
    });
    if (gone.length + added.length === 0) continue;
    for (const entry of gone) editor.replace(entry);
    editor.setFields(pose, [field('NbPoseNodes', int(entries.length - gone.length + added.length))]);
    editor.append(pose, added);
  }
}
