import { lineage } from '../motion/model.js';
import type { Character } from './character.js';
import { withoutNamespace } from './names.js';
import { isHumanoid, type Role } from './roles.js';

/** The part of a body that a layer moves. */
export interface Mask {
  /** Each by its own name, without those below it. Default: all. */
  nodes?: string[];
  /** On a humanoid, these decide instead. A joint with no role goes with the nearest above it that has one. */
  roles?: Role[];
}

/** The nodes that any of the masks lets through. */
export function nodesIn({ model: { rig }, roles }: Character, masks: Mask[]): Set<number> {
  const roleOf = new Map([...roles.joints].map(([role, node]) => [node, role]));
  const tests = masks.map((mask): ((node: number) => boolean) => {
    if (mask.roles && isHumanoid(roles)) {
      const wanted = new Set(mask.roles);
      return (node) => wanted.has(roleOf.get(lineage(rig, node).find((own) => roleOf.has(own)) ?? -1) ?? 'hips');
    }
    const names = mask.nodes && new Set(mask.nodes.map(withoutNamespace));
    return (node) => names?.has(withoutNamespace(rig.names[node])) ?? true;
  });
  return new Set([...rig.parents.keys()].filter((node) => tests.some((test) => test(node))));
}
