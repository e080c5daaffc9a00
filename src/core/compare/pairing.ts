import type { Matrix4 } from '../base/algebra.js';
import { median } from '../base/series.js';
import { matrixAt, positionAt } from '../motion/kinematics.js';
import { lineage, type Model, POSE } from '../motion/model.js';
import { storedPoseOf } from '../rig/bind-pose.js';
import { pairMorphs, type Target } from './pair-morphs.js';
import { pairNodes } from './pair-nodes.js';

/** A joint that was bound within this share of the body's height of where it was before is in the same place. */
const BOUND_ALIKE = 0.005;

/** A node whose motion is compared. */
export interface Followed {
  from: number;
  to: number;
  /** The place in the list of the nearest one above it, or -1. */
  parent: number;
  /** From its later space to its earlier, where an exporter may have chosen other axes or units for it. */
  axes?: Matrix4;
  /** It only holds a mesh, whose vertices may have been moved to make up for another origin, as quantizing does. */
  isHolder: boolean;
}

function boneLength(model: Model, node: number, above: number): number {
  const { world } = storedPoseOf(model);
  return positionAt(world, node).distanceTo(positionAt(world, above));
}

/** What is the same thing in two versions of a model. */
export class Pairing {
  readonly before: Model;
  readonly after: Model;
  /** The body's height. */
  readonly size: number;
  readonly nodes: Map<number, number>;
  readonly morphs: Map<Target, Target>;
  /** Joints, the sockets on them, and rigid meshes; parents first. */
  readonly followed: Followed[] = [];
  /** By the earlier joint, how far it is from the one above it, before and after. */
  readonly boneLengths = new Map<number, [number, number]>();
  /** Whether equal keys give equal motion. */
  readonly restsAlike: boolean;

  constructor(before: Model, after: Model, size: number) {
    this.before = before;
    this.after = after;
    this.size = size;
    this.nodes = pairNodes(before, after, size);
    this.morphs = pairMorphs(before, after, this.nodes);
    this.restsAlike =
      [...this.morphs].every(([a, b]) => a.index === b.index && this.#weighAlike(a, b)) &&
      [...this.nodes].every(([from, to]) => this.#restAlike(from, to));

    const joints = new Set(before.rig.joints);
    const skinned = new Set(before.parts.flatMap(({ node, skinning }) => (skinning ? node : [])));
    const meshes = new Set(before.parts.map(({ node }) => node));
    const parents = new Set(before.rig.parents);
    const places = new Map<number, number>();
    for (const [from, to] of [...this.nodes].sort(([a], [b]) => a - b)) {
      const line = lineage(before.rig, from);
      const isRigid = meshes.has(from) && !skinned.has(from);
      if (!joints.has(from) && !isRigid && (skinned.has(from) || !line.some((node) => joints.has(node)))) continue;
      const parent = places.get(line.find((node) => places.has(node)) ?? -1) ?? -1;
      const isHolder = isRigid && !parents.has(from);
      const axes = isHolder || (joints.has(from) && skinned.size > 0) ? this.#axesOf(from, to, isHolder) : undefined;
      const above = this.followed[parent];
      if (above && !isHolder)
        this.boneLengths.set(from, [boneLength(before, from, above.from), boneLength(after, to, above.to)]);
      places.set(from, this.followed.push({ from, to, parent, axes, isHolder }) - 1);
    }
  }

  /** How many times as long its bones have become, by the middle one. Undefined if it has none. */
  scale(): number | undefined {
    const ratios = [...this.boneLengths.values()].flatMap(([before, after]) =>
      before > 0 && after > BOUND_ALIKE * this.size ? after / before : [],
    );
    return ratios.length > 0 ? median(ratios) : undefined;
  }

  #weighAlike(a: Target, b: Target): boolean {
    return (a.part.restWeights[a.index] ?? 0) === (b.part.restWeights[b.index] ?? 0);
  }

  #restAlike(from: number, to: number): boolean {
    const [old, now] = [this.before.rig, this.after.rig];
    return (
      (old.parents[from] < 0 ? -1 : this.nodes.get(old.parents[from])) === now.parents[to] &&
      old.rest.subarray(from * POSE, (from + 1) * POSE).every((value, k) => value === now.rest[to * POSE + k])
    );
  }

  #axesOf(from: number, to: number, isHolder: boolean): Matrix4 | undefined {
    const [old, now] = [storedPoseOf(this.before).world, storedPoseOf(this.after).world];
    const isInPlace = positionAt(old, from).distanceTo(positionAt(now, to)) <= BOUND_ALIKE * this.size;
    const axes = matrixAt(old, from).invert().multiply(matrixAt(now, to));
    return (isHolder || isInPlace) && Math.abs(axes.determinant()) > 0 ? axes : undefined;
  }
}
