import { Box3, type Matrix4, Vector3 } from '../base/algebra.js';
import { lineage } from '../motion/model.js';
import { topologyOf } from '../motion/topology.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { perFigure } from '../rig/figure.js';
import { referencePosition } from '../rig/reference-pose.js';
import { type Role, SIDES, type Side } from '../rig/roles.js';
import { skeletonsOf } from '../rig/skeleton.js';
import { referenceShapeOf } from './patches.js';
import { frameAlong, type Section, type Soup, sectionAt } from './sections.js';
import { skinBonesOf } from './skin-shape.js';

export type VolumeName = 'trunk' | 'head' | `${Side}${'UpperArm' | 'LowerArm' | 'Hand' | 'UpperLeg' | 'LowerLeg'}`;

/** One segment of a body, as a stack of sections through its skin in the reference pose. */
export interface Volume {
  name: VolumeName;
  /** The joint that it starts at. */
  joint: number;
  mesh: string;
  /** World space to the frame that the sections are in, whose y runs along the segment. */
  frame: Matrix4;
  sections: Section[];
  /** Where it starts and ends along y, and the thickness of one section. */
  bottom: number;
  top: number;
  step: number;
}

interface Segment {
  name: VolumeName;
  /** The roles whose surface it is made of. */
  roles: Role[];
  /** Its axis runs from the first to the second. */
  axis: [Role, Role];
  sections: number;
  /** Whether it ends where the axis does. Otherwise it ends where its surface does. */
  isBone?: boolean;
}

/** How far flesh may be from a segment's axis, as a share of the width across the shoulder joints. */
const THICKNESS = { trunk: 0.7, limb: 0.2 };
/** How far before its first joint, as a share of its length: the buttocks are below the hips. */
const BEYOND_AXIS = 0.15;

const SEGMENTS: Segment[] = [
  { name: 'trunk', roles: ['hips', 'spine', 'chest', 'upperChest'], axis: ['hips', 'head'], sections: 8 },
  { name: 'head', roles: ['head'], axis: ['hips', 'head'], sections: 5 },
  ...SIDES.flatMap((side): Segment[] => [
    ...(
      [
        ['UpperArm', 'LowerArm'],
        ['LowerArm', 'Hand'],
        ['UpperLeg', 'LowerLeg'],
        ['LowerLeg', 'Foot'],
      ] as const
    ).map(([own, next]): Segment => {
      const name = `${side}${own}` as const;
      return { name, roles: [name], axis: [name, `${side}${next}`], sections: 4, isBone: true };
    }),
    { name: `${side}Hand`, roles: [`${side}Hand`], axis: [`${side}LowerArm`, `${side}Hand`], sections: 1 },
  ]),
];

/** Where to cut a volume. */
export interface Cutting extends Pick<Volume, 'name' | 'joint' | 'frame'> {
  sections: number;
  /** For a bone, where it ends along y. Anything else ends where its surface does. */
  length?: number;
}

/** The volumes of those cuttings that have a closed surface. `cuttingOf` gives each node's, or -1. */
export function cutVolumes(character: Character, cuttings: Cutting[], cuttingOf: number[]): Volume[] {
  const frames = cuttings.map(({ frame }) => frame);
  return gatherSoups(character, frames, cuttingOf).flatMap((soup, at): Volume[] => {
    const { name, joint, frame, sections: count, length } = cuttings[at];
    let [bottom, top] = [Infinity, -Infinity];
    for (let k = 1; k < soup.corners.length; k += 3) {
      bottom = Math.min(bottom, soup.corners[k]);
      top = Math.max(top, soup.corners[k]);
    }
    if (length !== undefined) [bottom, top] = [Math.max(bottom, 0), Math.min(top, length)];
    const step = (top - bottom) / count;
    if (!(step > 0)) return [];
    const heights = Array.from({ length: count }, (_, section) => bottom + (section + 0.5) * step);
    const sections = heights.flatMap((height) => sectionAt(soup, height) ?? []);
    return sections.length > 0 ? [{ name, joint, mesh: soup.mesh, frame, sections, bottom, top, step }] : [];
  });
}

/** The volumes of a humanoid's segments. */
export const volumesOf = perFigure((character: Character): Volume[] => {
  const cuttings = SEGMENTS.map(({ name, roles, axis, sections, isBone }): Cutting => {
    const [from, to] = axis.map((role) => placeOf(character, role));
    const joint = character.roles.joints.get(roles[0]) as number;
    return { name, joint, frame: frameAlong(from, to), sections, length: isBone ? from.distanceTo(to) : undefined };
  });
  return cutVolumes(character, cuttings, segmentsByNode(character));
});

/** The box, in the reference pose, of the surface that follows each node most. */
export const fleshOf = perFigure((character: Character): Map<number, Box3> => {
  const flesh = new Map<number, Box3>();
  for (const { node, box } of referenceShapeOf(character).patches)
    flesh.set(node, (flesh.get(node) ?? new Box3()).union(box));
  return flesh;
});

/** Per node, its place in `SEGMENTS`, or -1 for such as a cape, a tail or hair, which swing on joints of their own. */
function segmentsByNode(character: Character): number[] {
  const { model, roles } = character;
  const { rig } = model;
  const roleOf = new Map([...roles.joints].map(([role, node]) => [node, role]));
  const isJoint = new Set(rig.joints);
  const onChain = new Set([...roles.joints.values()].flatMap((node) => lineage(rig, node)));
  const own = new Set(skeletonsOf(model).find(({ nodes }) => nodes.includes(bodyOf(character).hips))?.nodes);
  const flesh = fleshOf(character);
  return rig.names.map((_, node) => {
    const line = lineage(rig, node);
    const joint = line.find((above) => isJoint.has(above)) ?? node;
    const nearest = roleOf.get(line.find((above) => roleOf.has(above)) ?? -1);
    const role = roles.twists.get(joint) ?? (onChain.has(joint) ? nearest : undefined);
    if (role) return SEGMENTS.findIndex((segment) => segment.roles.includes(role));
    const box = own.has(joint) ? flesh.get(node) : undefined;
    // What hangs on a head or a hand is worn or held.
    return box && !/head|hand/i.test(nearest ?? '') ? segmentAround(character, box.getCenter(new Vector3())) : -1;
  });
}

/** The segment that a helper joint's flesh is in, such as a breast's, or a deforming joint's beside a control rig. */
function segmentAround(character: Character, point: Vector3): number {
  const width = placeOf(character, 'leftUpperArm').distanceTo(placeOf(character, 'rightUpperArm'));
  const distances = SEGMENTS.map(({ name, axis, isBone }) => {
    if (!isBone && name !== 'trunk') return Infinity;
    const [from, to] = axis.map((role) => placeOf(character, role));
    const along = to.sub(from);
    const share = point.clone().sub(from).dot(along) / along.lengthSq();
    const beside = from.addScaledVector(along, share).distanceTo(point);
    return share > -BEYOND_AXIS && share < 1
      ? beside / (width * (isBone ? THICKNESS.limb : THICKNESS.trunk))
      : Infinity;
  });
  const least = Math.min(...distances);
  return least < 1 ? distances.indexOf(least) : -1;
}

function placeOf(character: Character, role: Role): Vector3 {
  return referencePosition(character, character.roles.joints.get(role) as number);
}

/** Each segment's triangles, in its frame. A triangle belongs to the segment of its first corner. */
function gatherSoups(character: Character, frames: Matrix4[], segmentOf: number[]): (Soup & { mesh: string })[] {
  const { bones, firstBones } = skinBonesOf(character.model);
  const { points } = referenceShapeOf(character);
  const soups = frames.map((): Soup & { mesh: string } => ({ corners: [], nodes: [], islands: [], mesh: '' }));
  let firstIsland = 0;
  for (const part of new Set(bodyOf(character).clusters.map((cluster) => cluster.part))) {
    const { corners, islands, strongest } = topologyOf(part);
    const world = points.get(part) as Float64Array;
    const firstBone = firstBones.get(part) as number;
    for (let at = 0; at < corners.length; at += 3) {
      const { node } = bones[firstBone + strongest[corners[at]]];
      const soup = soups[segmentOf[node]];
      if (!soup) continue;
      soup.mesh ||= part.name;
      soup.nodes.push(node);
      soup.islands.push(firstIsland + islands[corners[at]]);
      const m = frames[segmentOf[node]].elements;
      for (let k = 0; k < 3; k++) {
        const from = corners[at + k] * 3;
        for (let axis = 0; axis < 3; axis++)
          soup.corners.push(
            m[axis] * world[from] + m[axis + 4] * world[from + 1] + m[axis + 8] * world[from + 2] + m[axis + 12],
          );
      }
    }
    firstIsland += islands.length;
  }
  return soups;
}
