import type { Document, GLTF } from '@gltf-transform/core';
import { addNotes } from '../notes.js';

interface Humanoid<Bones> {
  humanoid?: { humanBones?: Bones };
}

/** VRM 0.x counts thumb joints from the proximal one; roles follow VRM 1.0, which counts from the metacarpal. */
function modernRole(bone: string): string {
  return bone.replace('ThumbProximal', 'ThumbMetacarpal').replace('ThumbIntermediate', 'ThumbProximal');
}

/** Notes each humanoid bone's role on its node, and which nodes hold expressions, where it outlives the VRM extensions. */
export function noteHumanoidRoles(json: GLTF.IGLTF, document: Document): void {
  const { VRM, VRMC_vrm, VRMC_vrm_animation } = json.extensions ?? {};
  const old = (VRM as Humanoid<{ bone: string; node: number }[]> | undefined)?.humanoid?.humanBones ?? [];
  const modern = ((VRMC_vrm ?? VRMC_vrm_animation) as Humanoid<Record<string, { node: number }>> | undefined)?.humanoid;
  const table = [
    ...old.map(({ bone, node }) => ({ role: modernRole(bone), node })),
    ...Object.entries(modern?.humanBones ?? {}).map(([role, { node }]) => ({ role, node })),
  ];
  const nodes = document.getRoot().listNodes();
  for (const { role, node } of table) if (nodes[node]) addNotes(nodes[node], { role });
  const { expressions, lookAt } = Object(VRMC_vrm_animation);
  const keyed: unknown[] = [
    lookAt,
    ...Object.values({ ...expressions?.preset }),
    ...Object.values({ ...expressions?.custom }),
  ];
  for (const node of keyed.flatMap((entry) => nodes[Object(entry).node] ?? [])) addNotes(node, { expression: true });
}
