import type { GLTF } from '@gltf-transform/core';
import { listed } from '../../base/text.js';
import type { ReadWarning } from '../asset.js';
import { MESHOPT } from './io.js';
import { POINTER } from './pointers.js';

const [EXT_MESHOPT, KHR_MESHOPT] = MESHOPT;

/** Rewrites, in place, the extensions that glTF-Transform does not know as ones that it does, or need not know. */
export function translateExtensions(json: GLTF.IGLTF): void {
  // Pointers are in animations, which never reach it.
  const translated = (names?: string[]): string[] | undefined =>
    names?.filter((name) => name !== POINTER).map((name) => (name === KHR_MESHOPT ? EXT_MESHOPT : name));
  [json.extensionsUsed, json.extensionsRequired] = [json.extensionsUsed, json.extensionsRequired].map(translated);
  // The two have one layout, and one decoder reads both.
  for (const owner of [...(json.buffers ?? []), ...(json.bufferViews ?? [])])
    if (owner.extensions?.[KHR_MESHOPT]) owner.extensions = { [EXT_MESHOPT]: owner.extensions[KHR_MESHOPT] };
}

/** A pointer to a node's transform or morph weights as the plain target that it stands for. Any other as it is. */
export function plainTarget(target: GLTF.IAnimationChannelTarget): GLTF.IAnimationChannelTarget {
  const { [POINTER]: extension, ...others } = target.extensions ?? {};
  const [, node, path] =
    /^\/nodes\/(\d+)\/(translation|rotation|scale|weights)$/.exec(String(Object(extension).pointer)) ?? [];
  if (!path) return target;
  const extensions = Object.keys(others).length > 0 ? others : undefined;
  return { ...target, node: Number(node), path: path as GLTF.AnimationChannelTargetPath, extensions };
}

export function warnOfInstances({ nodes = [] }: GLTF.IGLTF): ReadWarning[] {
  const names = nodes.flatMap(({ name, extensions }, at) =>
    extensions?.EXT_mesh_gpu_instancing ? String(name ?? `node ${at}`) : [],
  );
  return names.length > 0
    ? [{ code: 'INSTANCES_NOT_MEASURED', message: `The instanced meshes of ${listed(names)} are not measured.` }]
    : [];
}
