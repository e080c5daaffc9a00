import { perBody } from '../motion/bodies-seen.js';
import type { Model, Part } from '../motion/model.js';
import { skinVertex } from '../motion/skinning.js';
import { nextCorner, topologyOf } from '../motion/topology.js';
import { lengthAt, rimOf } from './faces.js';
import { weightsOn } from './morphs.js';
import type { SampledClip } from './sampled-clip.js';
import { isHelper, skinBonesOf } from './skin-shape.js';
import { boneMatricesAt } from './skin-strain.js';
import { influencesOf } from './skin-weights.js';

// A seam is where two open edges lie on each other and run opposite ways, so that as modelled they make one surface.

/** Vertices are one if they round to the same of this many steps across the meshes. */
const STEPS = 2 ** 14;
/** Two sides whose weights differ by less than this in all stay together. */
const LEAST_DIFFERENCE = 0.02;

/** A vertex on one side of a seam. */
export interface SeamEnd {
  part: Part;
  vertex: number;
  /** The node that it follows most. */
  node: number;
}

/** Two edges that coincide as modelled, and that joints or morphs move differently. */
export interface Stitch {
  /** Round the gap that opens: the first two coincide, and so do the last two. */
  ends: SeamEnd[];
}

function endAt(part: Part, corner: number): SeamEnd {
  const { drawn, strongest } = topologyOf(part);
  const vertex = drawn[corner];
  return { part, vertex, node: part.skinning?.skin.nodes[strongest[vertex]] ?? part.node };
}

function mayPart(sides: SeamEnd[]): boolean {
  const changes = new Map<number, number>();
  for (const [at, side] of sides.entries())
    for (const [node, weight] of influencesOf(side.part, side.vertex))
      changes.set(node, (changes.get(node) ?? 0) + (at ? weight : -weight));
  const isMorphed = ({ part, vertex }: SeamEnd): boolean =>
    part.morphs.some((offsets) => offsets && lengthAt(offsets, vertex) > 0);
  return (
    [...changes.values()].reduce((sum, change) => sum + Math.abs(change), 0) > LEAST_DIFFERENCE || sides.some(isMorphed)
  );
}

/** The stitches between parts that share a mesh space. */
function stitchesAmong(parts: Part[]): Stitch[] {
  let extent = 0;
  for (const part of parts)
    for (const edge of rimOf(part)) extent = Math.max(extent, lengthAt(part.positions, topologyOf(part).corners[edge]));
  const places = new Map<number, number>();
  const placeOf = (part: Part, corner: number): number => {
    const at = topologyOf(part).corners[corner] * 3;
    let key = 0;
    for (let k = 0; k < 3; k++) key = key * 4 * STEPS + Math.round((part.positions[at + k] / extent + 1) * STEPS);
    if (!places.has(key)) places.set(key, places.size);
    return places.get(key) as number;
  };
  const waiting = new Map<number, [part: Part, edge: number]>();
  return parts.flatMap((part) =>
    rimOf(part).flatMap((edge): Stitch[] => {
      const [from, to] = [placeOf(part, edge), placeOf(part, nextCorner(edge))];
      const twin = waiting.get(to * 2 ** 26 + from);
      if (!twin) {
        waiting.set(from * 2 ** 26 + to, [part, edge]);
        return [];
      }
      const [other, back] = twin;
      const ends = [
        endAt(part, edge),
        endAt(other, nextCorner(back)),
        endAt(other, back),
        endAt(part, nextCorner(edge)),
      ];
      return mayPart(ends.slice(0, 2)) || mayPart(ends.slice(2)) ? [{ ends }] : [];
    }),
  );
}

/** Skinned parts are all bound in one space. Rigid ones have each their own, and part only through morphs. */
export const stitchesOf = perBody((model: Model): Stitch[] => {
  const spaces = new Map<number, Part[]>();
  for (const part of model.parts) {
    const space = part.skinning ? -1 : part.node;
    if (!isHelper(part) && (part.skinning || part.morphs.length > 0))
      spaces.set(space, [...(spaces.get(space) ?? []), part]);
  }
  return [...spaces.values()].flatMap(stitchesAmong);
});

/** The world positions of the ends of some stitches on a frame, morphed and skinned: four to a stitch, xyz. */
export function stitchesAt(clip: SampledClip, stitches: Stitch[], frame: number): Float64Array {
  const { firstBones } = skinBonesOf(clip.character.model);
  const matrices = boneMatricesAt(clip, frame);
  const points = new Float64Array(stitches.length * 12);
  const modelled = new Float64Array(3);
  for (const [at, { part, vertex }] of stitches.flatMap(({ ends }) => ends).entries()) {
    const weights = weightsOn(clip, part, frame);
    for (let k = 0; k < 3; k++) {
      modelled[k] = part.positions[vertex * 3 + k];
      for (let target = 0; target < weights.length; target++)
        modelled[k] += weights[target] * (part.morphs[target]?.[vertex * 3 + k] ?? 0);
    }
    skinVertex(part, vertex, firstBones.get(part) as number, matrices, points, at * 3, modelled, 0);
  }
  return points;
}
