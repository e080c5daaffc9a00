// The two tables of a VRM that a build can put out of date.

import type { Document, GLTF, Mesh } from '@gltf-transform/core';
import type { Foreign } from './foreign.js';

interface Bind {
  mesh?: number;
  node?: number;
  index: number;
}

const listIn = <Item>(value: unknown): Item[] => (Array.isArray(value) ? value : []);

/** Points expressions at their morph targets' new numbers. `kept` lists, per mesh, the old numbers of those that stay. */
export function rebindExpressions(document: Document, { owners }: Foreign, kept: Map<Mesh, number[]>): void {
  const root = document.getRoot();
  const { VRM, VRMC_vrm } = Object(owners.get(root));
  const rebound = (binds: unknown): Bind[] =>
    listIn<Bind>(binds).flatMap((bind) => {
      const mesh = root.listMeshes()[bind.mesh ?? -1] ?? root.listNodes()[bind.node ?? -1]?.getMesh();
      const index = kept.get(mesh)?.indexOf(bind.index) ?? bind.index;
      return index < 0 ? [] : { ...bind, index };
    });

  for (const group of listIn<{ binds?: Bind[] }>(VRM?.blendShapeMaster?.blendShapeGroups))
    group.binds = rebound(group.binds);
  const { preset, custom } = Object(VRMC_vrm?.expressions);
  for (const expression of [preset, custom].flatMap((set) => Object.values<{ morphTargetBinds?: Bind[] }>(set ?? {}))) {
    const binds = rebound(expression.morphTargetBinds);
    expression.morphTargetBinds = binds.length > 0 ? binds : undefined;
  }
}

/** VRM 0.x has an entry for each material, in order. Those that parts brought are drawn as glTF says. */
export function describeNewMaterials({ extensions, materials = [] }: GLTF.IGLTF): void {
  const entries = listIn<object>(Object(extensions?.VRM).materialProperties);
  const tables = { floatProperties: {}, vectorProperties: {}, textureProperties: {}, keywordMap: {}, tagMap: {} };
  for (const { name } of materials.slice(entries.length))
    entries.push({ name, shader: 'VRM_USE_GLTFSHADER', ...tables });
}
