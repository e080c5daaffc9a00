import type { Document, Primitive } from '@gltf-transform/core';
import { type Quaternion, Vector3 } from '../../src/core/base/algebra.js';
import type { Stage } from './stage.js';
import type { Pose, Take } from './take.js';

/** Visits each pose, with its share of the clip from 0 to 1, and its time in seconds. */
export function each({ poses, fps }: Take, visit: (pose: Pose, share: number, time: number) => void): void {
  for (const [frame, pose] of poses.entries()) visit(pose, frame / (poses.length - 1), frame / fps);
}

/** The frame at a share of the clip. */
export const frameAt = ({ poses }: Take, share: number): number => Math.round(share * (poses.length - 1));

/** From 0 to 1, smoothly, between two moments. */
export const ramp = (at: number, from: number, to: number): number =>
  (1 - Math.cos(Math.PI * Math.min(1, Math.max(0, (at - from) / (to - from))))) / 2;

export const along = (direction: Vector3, metres: number): Vector3 => direction.clone().multiplyScalar(metres);

export const anyDirection = (random: () => number): Vector3 =>
  new Vector3(random() - 0.5, random() - 0.5, random() - 0.5).normalize();

/** Midway between the tops of the legs. */
export const pelvisOf = ({ legs }: Stage, pose: Pose): Vector3 =>
  pose.position(legs[0][0]).lerp(pose.position(legs[1][0]), 0.5);

/** The turn that has taken a node from its rest pose, in world space. */
export const turnOf = ({ rest }: Stage, pose: Pose, node: number): Quaternion =>
  pose.rotation(node).multiply(rest.rotation(node).invert());

/** The arm whose hand travels further about its shoulder. */
export function busierArm({ arms, take: { poses } }: Stage): number[] {
  const travel = ([top, , hand]: number[]): number => {
    const path = poses.map((pose) => pose.position(hand).sub(pose.position(top)));
    return path.slice(1).reduce((sum, point, frame) => sum + point.distanceTo(path[frame]), 0);
  };
  return travel(arms[0]) > travel(arms[1]) ? arms[0] : arms[1];
}

/** Plays a limb of a loop from other frames, which may lie past its end. */
export function retimeLimb({ take, rest }: Stage, top: number, frameFor: (frame: number) => number): void {
  const sound = take.poses.map((pose) => pose.clone());
  const limb = rest.branch(top);
  for (const [frame, pose] of take.poses.entries()) pose.adopt(sound[frameFor(frame) % (sound.length - 1)], limb);
}

/** The primitives of every skinned mesh. */
export function skinsOf(document: Document): Primitive[] {
  const nodes = document.getRoot().listNodes();
  return nodes.flatMap((node) => (node.getSkin() && node.getMesh()?.listPrimitives()) || []);
}

export function trianglesOf(primitive: Primitive): number[][] {
  const count = primitive.getAttribute('POSITION')?.getCount() ?? 0;
  const indices = Array.from<number>(primitive.getIndices()?.getArray() ?? Array(count).keys());
  return Array.from({ length: indices.length / 3 }, (_, at) => indices.slice(3 * at, 3 * at + 3));
}

export function setTriangles(document: Document, primitive: Primitive, triangles: number[][]): void {
  primitive.setIndices(document.createAccessor().setArray(Uint16Array.from(triangles.flat())));
}
