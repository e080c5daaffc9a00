import { Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { highest } from '../base/series.js';
import { lineage, subtree } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { sideOf, words } from '../rig/names.js';
import { referencePosition } from '../rig/reference-pose.js';
import { LIMB_PARTS } from '../rig/roles.js';
import { sizeOf } from '../rig/size.js';

/** Joints are mirror images if they lie within this share of the character's size of that, and further apart. */
const SAME_PLACE = 0.02;
/** The cosine of 20 degrees. A body that is this near to facing along a world axis was built to. */
const ALONG_AXIS = 0.94;

const OPPOSITES = new Map(
  ['left right', 'Left Right', 'LEFT RIGHT', 'l r', 'L R', '左 右'].flatMap((pair) => {
    const [one, other] = pair.split(' ');
    return [[one, other] as const, [other, one] as const];
  }),
);
/** A side as a word of its own. A letter counts where no letter of the same word stands beside it. */
const SIDE =
  /Left|Right|LEFT|RIGHT|(?<!\p{L})(?:left|right)|[左右]|(?<!\p{L})[lr](?!\p{Ll})|(?<!\p{Lu})[LR](?!\p{Ll}|\p{Lu}(?!\p{Ll}))/gu;

/** The name with left and right exchanged: `eyeBlinkLeft`, `Blink_L` and `lHand` all have a side. */
export function otherSide(name: string): string {
  return name.replace(SIDE, (word) => OPPOSITES.get(word) ?? word);
}

export interface Symmetry {
  /** Per node: its counterpart on the other side; itself if it is on the midline; -1 if only one limb has it. */
  twins: Int32Array;
  /** The mirror, in world space: a level unit vector across the body, and a point between its sides. */
  normal: Vector3;
  centre: Vector3;
}

type Pair = [number, number];

function pairsByRole({ roles: { joints } }: Character): Pair[] {
  return LIMB_PARTS.flatMap((part): Pair[] => {
    const [left, right] = [joints.get(`left${part}`), joints.get(`right${part}`)];
    return left === undefined || right === undefined ? [] : [[left, right]];
  });
}

/** Exporters number joints in file order, so numbers are compared only where the names need them to be told apart. */
function pairsByName(names: string[], nodes: number[]): Pair[] {
  const unnumbered = (name: string): string =>
    words(name)
      .filter((word) => !/^\d/.test(word))
      .join(' ');
  return [(name: string): string => name, unnumbered].flatMap((spell) => {
    const named = new Map<string, number[]>();
    for (const node of nodes) named.set(spell(names[node]), [...(named.get(spell(names[node])) ?? []), node]);
    return nodes.flatMap((node): Pair[] => {
      const [own, other] = [names[node], otherSide(names[node])].map((name) => named.get(spell(name)));
      const isPair = own?.length === 1 && other?.length === 1 && other[0] !== node;
      return isPair && sideOf(names[node]) !== 'right' ? [[node, other[0]]] : [];
    });
  });
}

function mirrorOf(character: Character, pairs: Pair[]): Pick<Symmetry, 'normal' | 'centre'> {
  const across = new Vector3();
  for (const [left, right] of pairs) {
    const span = referencePosition(character, left).sub(referencePosition(character, right)).setY(0);
    across.add(span.dot(across) < 0 ? span.negate() : span);
  }
  across.normalize();
  const axes = [new Vector3(1, 0, 0), new Vector3(0, 0, 1)];
  const normal = across.lengthSq() === 0 ? axes[0] : axes.find((axis) => Math.abs(axis.dot(across)) > ALONG_AXIS);
  // A pair of arms with no trunk has no hips on its midline.
  const hips = Math.max(bodyOf(character).hips, 0);
  const line = lineage(character.model.rig, hips);
  const [one, other] = pairs.find((pair) => pair.some((node) => line.includes(node))) ?? [hips, hips];
  const middle = referencePosition(character, one).lerp(referencePosition(character, other), 0.5);
  const isOverOrigin = Math.abs(middle.dot(normal ?? across)) < 2 * SAME_PLACE * sizeOf(character).value;
  return { normal: normal ?? across, centre: isOverOrigin ? new Vector3() : middle };
}

/** Pairs nodes by role, then by name, then by their place in the tree and in the reference pose. */
export const symmetryOf = lazy((character: Character): Symmetry => {
  const { rig } = character.model;
  const twins = new Int32Array(rig.names.length).fill(-1);
  const pair = (a: number, b: number): boolean => {
    const isFree = a >= 0 && b >= 0 && twins[a] < 0 && twins[b] < 0;
    if (!isFree || lineage(rig, a).includes(b) || lineage(rig, b).includes(a)) return false;
    [twins[a], twins[b]] = [b, a];
    return true;
  };
  const own = [...new Set(rig.joints.flatMap((joint) => lineage(rig, joint)))];
  const known = [...pairsByRole(character), ...pairsByName(rig.names, own)].filter(([a, b]) => pair(a, b));
  for (const [a, b] of pairsByName(rig.names, [...rig.names.keys()])) pair(a, b);
  for (let [a, b] of known) while (pair(rig.parents[a], rig.parents[b])) [a, b] = [rig.parents[a], rig.parents[b]];

  const { drivers } = bodyOf(character);
  const ofBody = known.filter(([node]) => drivers.has(node));
  const mirror = mirrorOf(character, ofBody.length > 0 ? ofBody : known);
  const near = SAME_PLACE * sizeOf(character).value;
  const place = (node: number): Vector3 => referencePosition(character, node).sub(mirror.centre);
  for (const [node, parent] of rig.parents.entries()) {
    if (twins[node] >= 0) continue;
    const opposite = parent < 0 ? parent : twins[parent];
    const isOnLimb = opposite !== parent;
    const isAlike = (other: number): boolean =>
      rig.parents[other] === opposite &&
      twins[other] < 0 &&
      other !== node &&
      subtree(rig, other).length === subtree(rig, node).length;
    const miss = (other: number): number => place(node).reflect(mirror.normal).distanceTo(place(other));
    const nearest = own.includes(node) ? highest(own.filter(isAlike), (other) => -miss(other)) : undefined;
    const isAside = isOnLimb || Math.abs(place(node).dot(mirror.normal)) > near;
    const isOnlyChild = rig.parents.indexOf(parent) === rig.parents.lastIndexOf(parent);
    if (nearest !== undefined && isAside && (miss(nearest) < near || (isOnLimb && isOnlyChild))) pair(node, nearest);
    if (twins[node] < 0 && !isOnLimb) twins[node] = node;
  }
  return { twins, ...mirror };
});

export function hasSides(character: Character): boolean {
  const { twins } = symmetryOf(character);
  return character.model.rig.joints.some((joint) => twins[joint] >= 0 && twins[joint] !== joint);
}
