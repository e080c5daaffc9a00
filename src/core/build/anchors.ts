// Which point of a mesh after a step stands for each of its vertices before.

import { BufferAttribute, BufferGeometry, Triangle } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import { Vector3 } from '../base/algebra.js';
import type { Model, Part } from '../motion/model.js';
import { PosedSurface } from '../motion/posed-surface.js';
import { storedPoseOf } from '../rig/bind-pose.js';

/** Vertices of one part before a step, each with the point that stands for it after: three vertices and their shares. */
export interface Anchors {
  vertices: Uint32Array;
  corners: Uint32Array;
  shares: Float32Array;
}

/** The most vertices that are followed. Of more, an even sample is. */
const MOST_VERTICES = 12_000;

/** About `most` of the numbers below `length`, evenly spread, with the first and the last. */
export function evenly(length: number, most: number): number[] {
  const taken = Math.min(length, Math.max(Math.ceil(most), 2));
  return Array.from({ length: taken }, (_, at) => Math.round((at * (length - 1)) / Math.max(taken - 1, 1)));
}

function sampledVertices({ parts }: Model): Uint32Array[] {
  const used = parts.map(({ indices }) => [...new Set(indices)]);
  const total = used.reduce((sum, { length }) => sum + length, 0);
  return used.map((own) => Uint32Array.from(evenly(own.length, (own.length * MOST_VERTICES) / total), (at) => own[at]));
}

function toThemselves(vertices: Uint32Array): Anchors {
  return {
    vertices,
    corners: new Uint32Array(vertices.length * 3).map((_, at) => vertices[Math.floor(at / 3)]),
    shares: new Float32Array(vertices.length * 3).map((_, at) => Number(at % 3 === 0)),
  };
}

/** For a step that leaves each vertex its number. */
export function sameVertices(model: Model): Anchors[] {
  return sampledVertices(model).map(toThemselves);
}

/** The slots that a vertex follows, strongest first. */
function slotsOf({ skinning }: Part, vertex: number): number[] {
  if (!skinning) return [0];
  const { width, weights, slots } = skinning;
  const places = Array.from({ length: width }, (_, k) => vertex * width + k).filter((at) => weights[at] > 0);
  return places.sort((a, b) => weights[b] - weights[a]).map((at) => slots[at]);
}

/** For each slot, the corners of the triangles that follow it at all. */
function trianglesBySlot(part: Part): Map<number, number[]> {
  const bySlot = new Map<number, number[]>();
  for (let face = 0; face < part.triangles; face++) {
    const corners = [...part.indices.subarray(face * 3, face * 3 + 3)];
    for (const slot of new Set(corners.flatMap((corner) => slotsOf(part, corner)))) {
      if (!bySlot.has(slot)) bySlot.set(slot, []);
      bySlot.get(slot)?.push(...corners);
    }
  }
  return bySlot;
}

/** Each vertex's nearest point on the triangles that follow its strongest joint, so that one thigh is not taken for the other. */
function anchorPart(before: Part, after: Part, vertices: Uint32Array, from: Float64Array, to: Float64Array): Anchors {
  const anchors = toThemselves(vertices);
  // Lines and points are never simplified.
  if (after.triangles === 0) return anchors;
  const positions = new BufferAttribute(Float32Array.from(to), 3);
  const bySlot = trianglesBySlot(after);
  const trees = new Map<number, MeshBVH>();
  const treeOf = (slot: number): MeshBVH => {
    const corners = bySlot.get(slot) ?? [...after.indices.subarray(0, after.triangles * 3)];
    return new MeshBVH(new BufferGeometry().setAttribute('position', positions).setIndex(corners));
  };

  const [point, shares, triangle] = [new Vector3(), new Vector3(), new Triangle()];
  for (const [at, vertex] of vertices.entries()) {
    const [slot] = slotsOf(before, vertex);
    const tree = trees.get(slot) ?? treeOf(slot);
    trees.set(slot, tree);
    const hit = tree.closestPointToPoint(point.fromArray(from, vertex * 3));
    const [a, b, c] = [0, 1, 2].map((k) => tree.geometry.index?.getX((hit?.faceIndex ?? 0) * 3 + k) ?? 0);
    anchors.corners.set([a, b, c], at * 3);
    // A triangle without area has no shares, and its first corner stands for it.
    if (hit && triangle.setFromAttributeAndIndices(positions, a, b, c).getBarycoord(hit.point, shares))
      shares.toArray(anchors.shares, at * 3);
  }
  return anchors;
}

/** For a step that remakes the triangles of each part. */
export function nearestPoints(before: Model, after: Model): Anchors[] {
  const [from, to] = [before, after].map((model) => new PosedSurface(model).pose(storedPoseOf(before).world));
  return sampledVertices(before).map((vertices, at) => {
    const [old, now] = [before.parts[at], after.parts[at]];
    return anchorPart(old, now, vertices, from.positions(old), to.positions(now));
  });
}
