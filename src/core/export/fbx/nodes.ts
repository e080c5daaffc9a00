import { field, int, type NewRecord, type ObjectList, properties, property } from './records.js';

export type ModelKind = 'LimbNode' | 'Mesh' | 'Null';

/** As in glTF: a parent's scale acts before the child's rotation. */
const INHERIT_WHOLE = 1;

/** Adds a Model, with the attribute that makes it a bone or an empty. */
export function addModel(list: ObjectList, parent: bigint, name: string, kind: ModelKind, own: NewRecord[]): bigint {
  const id = list.addTo(parent, 'Model', name, kind, [
    field('Version', int(232)),
    properties(
      property('RotationActive', 'bool', int(1)),
      property('InheritType', 'enum', int(INHERIT_WHOLE)),
      property('DefaultAttributeIndex', 'int', int(0)),
      ...own,
    ),
    field('Culling', 'CullingOff'),
  ]);
  if (kind !== 'Mesh')
    list.addTo(id, 'NodeAttribute', name, kind, [field('TypeFlags', kind === 'Null' ? 'Null' : 'Skeleton')]);
  return id;
}
