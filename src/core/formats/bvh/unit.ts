import type { BvhJoint } from './parse.js';

type Bone = Pick<BvhJoint, 'parent' | 'offset'>;

const UNITS = [
  { name: 'metres', metres: 1 },
  { name: 'decimetres', metres: 0.1 },
  // The CMU library's files keep the 0.45 length factor of their ASF skeletons.
  { name: 'CMU units (inches / 0.45)', metres: 0.0254 / 0.45 },
  { name: 'inches', metres: 0.0254 },
  { name: 'centimetres', metres: 0.01 },
  { name: 'millimetres', metres: 0.001 },
];

/** Fingertip to toe along the bones of an adult, in metres. Unlike height, it is the same in any rest pose. */
const ADULT_REACH = 2.3;

/** The longest way along the bones between two joints, in the file's units. */
function longestReach(joints: Bone[]): number {
  const deepest = joints.map(() => 0);
  let longest = 0;
  for (let at = joints.length - 1; at >= 0; at--) {
    const { parent, offset } = joints[at];
    if (parent < 0) continue;
    // A reference joint on the floor is no bone of the body, but it is never longer than a leg.
    const depth = deepest[at] + Math.hypot(...offset);
    longest = Math.max(longest, deepest[parent] + depth);
    deepest[parent] = Math.max(deepest[parent], depth);
  }
  return longest;
}

/** BVH states no unit, so this picks the usual one that makes the skeleton most like an adult's. */
export function inferUnit(joints: Bone[]): { metres: number; evidence: string } {
  const reach = longestReach(joints);
  if (reach === 0) return { metres: 0.01, evidence: 'centimetres, the most common unit: the skeleton has no length' };
  const miss = (metres: number): number => Math.abs(Math.log((reach * metres) / ADULT_REACH));
  const { name, metres } = UNITS.reduce((best, unit) => (miss(unit.metres) < miss(best.metres) ? unit : best));
  return {
    metres,
    evidence: `${name}, which make the skeleton ${(reach * metres).toFixed(2)} m from fingertip to toe`,
  };
}
