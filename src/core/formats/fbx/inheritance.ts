import { type FBXObjectMap, getChildren } from './babylon/index.js';
import { kindOf, numbersOf } from './records.js';

// How a model takes its parent's scale: FBX's `InheritType`.

export const INHERIT_PER_AXIS = 0;
const INHERIT_AS_USUAL = 1;
export const INHERIT_SKIP_PARENT = 2;

interface Scaled {
  id: number;
  parent: number;
  isBone: boolean;
  transform: { scale: number[]; inheritType: number };
}

/** By a bone's id, the length of its world X axis when a skin was bound to it. */
function boundScales(graph: FBXObjectMap): Map<number, number> {
  const scales = new Map<number, number>();
  for (const [id, record] of graph.objects) {
    if (record.name !== 'Deformer' || kindOf(record) !== 'Cluster') continue;
    const link = numbersOf(record, 'TransformLink');
    for (const bone of getChildren(graph, id, 'Model')) scales.set(bone.id, Math.hypot(link[0], link[1], link[2]));
  }
  return scales;
}

/**
 * Maya marks every joint as skipping its parent's scale, but does so only under another joint. So under a scaled group,
 * such as HumanIK's reference, the mark is dropped if the skin was bound with the group's scale.
 */
export function dropVoidCompensation(graph: FBXObjectMap, models: Scaled[]): void {
  const scaleOf = (at: number): number => (at < 0 ? 1 : Math.abs(models[at].transform.scale[0]));
  const worldScaleOf = (at: number): number => (at < 0 ? 1 : scaleOf(at) * worldScaleOf(models[at].parent));
  let bound: Map<number, number> | undefined;
  for (const [at, { id, parent, isBone, transform }] of models.entries()) {
    if (!isBone || transform.inheritType !== INHERIT_SKIP_PARENT || scaleOf(parent) === 1 || models[parent].isBone)
      continue;
    bound ??= boundScales(graph);
    const ratio = (bound.get(id) ?? Number.NaN) / worldScaleOf(at);
    if (Math.abs(Math.log(ratio)) < Math.abs(Math.log(ratio * scaleOf(parent))))
      transform.inheritType = INHERIT_AS_USUAL;
  }
}
