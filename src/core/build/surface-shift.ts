// How far a step moves the surface that a player sees, as the clips deform it.

import { Triangle } from 'three/src/math/Triangle.js';
import { Vector3 } from '../base/algebra.js';
import type { Model, Part } from '../motion/model.js';
import { Motion } from '../motion/motion.js';
import { storedPoseOf } from '../rig/bind-pose.js';
import { PosedSurface } from './posed-surface.js';

/** Points of one part before a step, each with the point that stands for it after: three vertices and their shares. */
export interface Anchors {
  vertices: Uint32Array;
  corners: Uint32Array;
  shares: Float32Array;
}

/** The most vertices that are followed, and the most that are deformed over all frames. Beyond them, samples are even. */
const [MOST_VERTICES, MOST_DEFORMED] = [12_000, 3_000_000];
/** Frames of each clip that are measured, however many clips there are. */
const LEAST_FRAMES = 4;

function evenly(length: number, most: number): number[] {
  const taken = Math.min(length, Math.max(Math.ceil(most), 2));
  return Array.from({ length: taken }, (_, at) => Math.round((at * (length - 1)) / Math.max(taken - 1, 1)));
}

function sampledVertices({ parts }: Model): Uint32Array[] {
  const used = parts.map(({ indices }) => [...new Set(indices)]);
  const total = used.reduce((sum, { length }) => sum + length, 0);
  return used.map((own) => Uint32Array.from(evenly(own.length, (own.length * MOST_VERTICES) / total), (at) => own[at]));
}

/** For a step that leaves each vertex its number. */
export function sameVertices(model: Model): Anchors[] {
  return sampledVertices(model).map((vertices) => ({
    vertices,
    corners: new Uint32Array(vertices.length * 3).map((_, at) => vertices[Math.floor(at / 3)]),
    shares: new Float32Array(vertices.length * 3).map((_, at) => Number(at % 3 === 0)),
  }));
}

/** The slots that a vertex follows, strongest first. */
function slotsOf({ skinning }: Part, vertex: number): number[] {
  if (!skinning) return [0];
  const { width, weights, slots } = skinning;
  const places = Array.from({ length: width }, (_, k) => vertex * width + k).filter((at) => weights[at] > 0);
  return places.sort((a, b) => weights[b] - weights[a]).map((at) => slots[at]);
}

/** Each vertex's nearest point on the triangles that follow its strongest joint, so that one thigh is not taken for the other. */
function anchorPart(before: Part, after: Part, vertices: Uint32Array, from: Float64Array, to: Float64Array): Anchors {
  const faces = Array.from({ length: after.triangles }, (_, face) => {
    const corners = [...after.indices.subarray(face * 3, face * 3 + 3)];
    const triangle = new Triangle(
      ...(corners.map((corner) => new Vector3().fromArray(to, corner * 3)) as [Vector3, Vector3, Vector3]),
    );
    const centre = triangle.getMidpoint(new Vector3());
    const radius = Math.max(...[triangle.a, triangle.b, triangle.c].map((corner) => corner.distanceTo(centre)));
    return { corners, triangle, centre, radius, slots: new Set(corners.flatMap((corner) => slotsOf(after, corner))) };
  });
  const bySlot = new Map<number, typeof faces>();
  const anchors = {
    vertices,
    corners: new Uint32Array(vertices.length * 3),
    shares: new Float32Array(vertices.length * 3),
  };
  const [point, near, shares] = [new Vector3(), new Vector3(), new Vector3()];
  for (const [at, vertex] of vertices.entries()) {
    const [slot] = slotsOf(before, vertex);
    const alike = bySlot.get(slot) ?? faces.filter(({ slots }) => slots.has(slot));
    bySlot.set(slot, alike);
    point.fromArray(from, vertex * 3);
    let least = Infinity;
    for (const { corners, triangle, centre, radius } of alike.length > 0 ? alike : faces) {
      if (centre.distanceTo(point) - radius >= least) continue;
      const distance = triangle.closestPointToPoint(point, near).distanceTo(point);
      if (!(distance < least) || !triangle.getBarycoord(near, shares)) continue;
      least = distance;
      anchors.corners.set(corners, at * 3);
      shares.toArray(anchors.shares, at * 3);
    }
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

/** The furthest and the mean distance, in world units. */
export interface Shift {
  most: number;
  mean: number;
}

/** How far each point is from its anchor, at rest and over all clips. */
export function surfaceShift(before: Model, after: Model, anchors: Anchors[]): Shift {
  const surfaces = [before, after].map((model) => new PosedSurface(model));
  const parts = anchors.map((own, at) => ({
    ...own,
    needed: Uint32Array.from(new Set(own.corners)),
    from: new Float64Array(before.parts[at].positions.length),
    to: new Float64Array(after.parts[at].positions.length),
  }));
  let [most, sum, points] = [0, 0, 0];
  const measure = (): void => {
    for (const [index, { vertices, corners, shares, needed, from, to }] of parts.entries()) {
      surfaces[0].positions(before.parts[index], vertices, from);
      surfaces[1].positions(after.parts[index], needed, to);
      for (let at = 0; at < corners.length; at += 3) {
        let squared = 0;
        for (let axis = 0; axis < 3; axis++) {
          let gap = -from[vertices[at / 3] * 3 + axis];
          for (let k = at; k < at + 3; k++) gap += shares[k] * to[corners[k] * 3 + axis];
          squared += gap * gap;
        }
        const distance = Math.sqrt(squared);
        if (distance > most) most = distance;
        sum += distance || 0;
      }
      points += vertices.length;
    }
  };

  for (const surface of surfaces) surface.pose(storedPoseOf(before).world);
  measure();
  const framesPerClip = Math.max(MOST_DEFORMED / points / before.clips.length, LEAST_FRAMES);
  for (const [at, clip] of before.clips.entries()) {
    const old = new Motion(before, clip);
    const timeline = {
      ...old.timeline,
      times: Float32Array.from(evenly(old.frames, framesPerClip), (frame) => old.timeline.times[frame]),
    };
    const motions = [new Motion(before, clip, timeline), new Motion(after, after.clips[at], timeline)];
    for (const frame of timeline.times.keys()) {
      for (const [side, motion] of motions.entries())
        surfaces[side].pose(motion.worldAt(frame), (node) => motion.weightsAt(node, frame));
      measure();
    }
  }
  return { most, mean: sum / (points || 1) };
}
