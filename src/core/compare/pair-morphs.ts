import { lazy } from '../base/lazy.js';
import type { Model, Part } from '../motion/model.js';

/** One morph target of one mesh. */
export interface Target {
  /** Its own, or "Face #2" where the exporter wrote none. */
  name: string;
  index: number;
  /** The mesh's first primitive. */
  part: Part;
  /** Whether it moves any vertex. */
  moves: boolean;
}

export const targetsOf = lazy(({ parts }: Model): Target[] =>
  parts.flatMap((part) => {
    const primitives = part.morphs.length > 0 ? parts.filter(({ node }) => node === part.node) : [];
    if (primitives[0] !== part) return [];
    return part.morphs.map((_, index) => ({
      name: part.targetNames[index] || `${part.name} #${index}`,
      index,
      part,
      moves: primitives.some(({ morphs }) => morphs[index]?.some((offset) => Math.abs(offset) > 1e-7)),
    }));
  }),
);

/** FBX puts the deformer's name first, as in "blendShape1.Smile". Blender's ".001" is no such thing. */
export const bareMorphName = (name: string): string => name.replace(/^.*\.(?!\d+$)/, '');

/** Each earlier target's later self: by name on the same mesh, by name on a mesh that it was joined to, then by number. */
export function pairMorphs(before: Model, after: Model, nodes: Map<number, number>): Map<Target, Target> {
  const [old, now] = [targetsOf(before), targetsOf(after)];
  const countOn = (targets: Target[], { part }: Target): number => targets.filter((own) => own.part === part).length;
  const isSameMesh = (a: Target, b: Target): boolean => nodes.get(a.part.node) === b.part.node;
  const isJoined = (a: Target): boolean => !after.parts.some(({ node }) => node === nodes.get(a.part.node));
  const pairs = new Map<Target, Target>();
  const taken = new Set<Target>();
  const tests: ((a: Target, b: Target) => boolean)[] = [
    (a, b) => a.name === b.name && isSameMesh(a, b),
    (a, b) => bareMorphName(a.name) === bareMorphName(b.name) && (isSameMesh(a, b) || isJoined(a)),
    (a, b) => a.index === b.index && !taken.has(b) && isSameMesh(a, b) && countOn(old, a) === countOn(now, b),
  ];
  for (const test of tests) {
    for (const target of old) {
      const partner = pairs.has(target) ? undefined : now.find((other) => test(target, other));
      if (!partner) continue;
      pairs.set(target, partner);
      taken.add(partner);
    }
  }
  return pairs;
}
