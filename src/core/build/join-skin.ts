import type { Skin as GltfSkin, Mesh, Node } from '@gltf-transform/core';
import { Matrix4, Vector3 } from '../base/algebra.js';
import { highest } from '../base/series.js';
import { disposeIfUnused, floats } from '../formats/gltf/accessors.js';
import { createAccessor } from '../formats/gltf/build.js';
import { commonAncestor, lineage, type Model, type Skin } from '../motion/model.js';
import { scaleOf } from '../rig/size.js';
import type { Body } from './body.js';
import { boundSkeleton, slotWeights } from './bound-skeleton.js';
import { fitPart, keepsSpace } from './fit-part.js';
import { renumberSlots, transformMesh } from './vertices.js';

/** Metres, on a 1.75 m character. A bind pose that differs by this much keeps its own skin. */
export const SAME_BIND_POSE = 0.01;
/** Metres, likewise. A part that is bound further than this from the body has another origin, and not another pose. */
const OTHER_ORIGIN = 0.2;

/** How the vertices of one of a part's skins are to follow the body's joints. */
export interface SkinPlan {
  /** For each slot that some vertex follows: the body's node, and the matrix from the part's vertices to its space. */
  slots: Map<number, { joint: number; inverseBind: Matrix4 }>;
  /** From the part's vertices to the body's. */
  placement: Matrix4;
  /** World units by which the two bind poses differ, at the vertex where that is most, and the joint that it follows. */
  difference: number;
  worstJoint: number;
  /** For each weighted joint that the body lacks, by name, the body's node that stands in. */
  standIns: Map<string, number>;
}

/** The furthest that binding by `placement` alone leaves a vertex from where its own inverse bind matrices put it. */
function differenceOf(
  part: Model,
  skin: Skin,
  body: Body,
  slots: SkinPlan['slots'],
  placement: Matrix4,
): Pick<SkinPlan, 'difference' | 'worstJoint'> {
  const { toWorld, matrixOf } = body.skeleton;
  const exact = new Map(
    [...slots].map(([slot, { joint, inverseBind }]) => [
      slot,
      toWorld.clone().multiply(matrixOf(joint)).multiply(inverseBind),
    ]),
  );
  const joined = toWorld.clone().multiply(placement);
  const worst = { difference: 0, worstJoint: -1 };
  const [a, b] = [new Vector3(), new Vector3()];
  for (const { skinning, positions } of part.parts) {
    if (skinning?.skin !== skin) continue;
    for (const [at, weight] of skinning.weights.entries()) {
      if (weight === 0) continue;
      const slot = skinning.slots[at];
      b.copy(a.fromArray(positions, Math.floor(at / skinning.width) * 3));
      const gap = weight * a.applyMatrix4(joined).distanceTo(b.applyMatrix4(exact.get(slot) as Matrix4));
      if (gap > worst.difference) Object.assign(worst, { difference: gap, worstJoint: slots.get(slot)?.joint });
    }
  }
  return worst;
}

/** A joint that is not in `pairs` follows the nearest above it that is, else what `fallback` gives. */
export function planSkin(
  part: Model,
  skin: Skin,
  body: Body,
  pairs: Map<number, number>,
  fallback: (name: string) => number,
): SkinPlan {
  const scale = scaleOf(body.character);
  const weights = slotWeights(part, skin);
  if (weights.size === 0) weights.set(0, 1);
  const anchorOf = (slot: number): number | undefined =>
    lineage(part.rig, skin.nodes[slot]).find((node) => pairs.has(node));
  // Only the skin's own joints were bound. Of the others, the file tells only where they rest.
  const anchors = new Set([...skin.nodes.keys()].map(anchorOf));
  const bound = new Map([...pairs].filter(([node]) => anchors.has(node)));
  const fit = fitPart(boundSkeleton(part, skin), body.skeleton, bound, SAME_BIND_POSE * scale);

  const slots: SkinPlan['slots'] = new Map();
  const standIns: SkinPlan['standIns'] = new Map();
  for (const slot of [...weights.keys()].sort((a, b) => a - b)) {
    const [anchor, name] = [anchorOf(slot), part.rig.names[skin.nodes[slot]]];
    const joint = pairs.get(anchor ?? -1) ?? fallback(name);
    const inverseBind =
      anchor === undefined ? body.skeleton.matrixOf(joint).invert().multiply(fit.placement) : fit.inverseBind(anchor);
    slots.set(slot, { joint, inverseBind });
    if (anchor !== skin.nodes[slot]) standIns.set(name, joint);
  }

  // Through the joint that most of the part follows, that much of it is placed exactly.
  const main = highest(slots, ([slot]) => weights.get(slot) ?? 0)?.[1] as { joint: number; inverseBind: Matrix4 };
  const placement = body.skeleton.matrixOf(main.joint).multiply(main.inverseBind);
  const shift = new Vector3().setFromMatrixPosition(placement).length() * body.skeleton.toWorld.getMaxScaleOnAxis();
  const isSameSpace = keepsSpace(placement) && shift < OTHER_ORIGIN * scale;
  return {
    slots,
    placement,
    standIns,
    ...differenceOf(part, skin, body, slots, isSameSpace ? new Matrix4() : placement),
  };
}

/** The slot of a joint in a skin, which gains it if need be. */
function slotIn({ document, nodes, model }: Body, skin: GltfSkin, joint: number, inverseBind: Matrix4): number {
  const joints = skin.listJoints();
  if (joints.includes(nodes[joint])) return joints.indexOf(nodes[joint]);

  const old = skin.getInverseBindMatrices();
  const before = old ? floats(old).subarray(0, joints.length * 16) : joints.flatMap(() => new Matrix4().elements);
  skin
    .addJoint(nodes[joint])
    .setInverseBindMatrices(createAccessor(document, 'MAT4', Float32Array.from([...before, ...inverseBind.elements])));
  disposeIfUnused(old);
  // The skin's stated root must be above all of its joints.
  const top = nodes.indexOf(skin.getSkeleton() as Node);
  if (top >= 0) skin.setSkeleton(nodes[commonAncestor(model.rig, [top, joint])] ?? null);
  return joints.length;
}

/** Float noise is left out of the vertices. */
const isIdentity = ({ elements }: Matrix4): boolean =>
  elements.every((value, at) => Math.abs(value - Number(at % 5 === 0)) < 1e-6);

/** Binds nodes of the body's document, whose meshes still have the part's slots, to the body's skin or to a new one. */
export function applySkin(body: Body, nodes: Node[], { slots, placement }: SkinPlan, joins: boolean): void {
  const { document, skeleton } = body;
  if (joins) body.written ??= document.createSkin();
  const skin = (joins && body.written) || document.createSkin(nodes[0].getName());
  // Engines size and cull a skinned mesh by its vertices, so even with its own skin it moves to the body's space.
  const undo = placement.clone().invert();
  const numbers = new Map(
    [...slots].map(([slot, { joint, inverseBind }]) => [
      slot,
      slotIn(body, skin, joint, joins ? skeleton.matrixOf(joint).invert() : inverseBind.clone().multiply(undo)),
    ]),
  );
  // Importers build a skeleton from a skin's joints, so a skin of its own lists the body's others too.
  for (const joint of joins ? [] : (body.skin?.nodes ?? []))
    slotIn(body, skin, joint, skeleton.matrixOf(joint).invert());

  for (const mesh of new Set(nodes.map((node) => node.getMesh() as Mesh))) {
    if (!isIdentity(placement)) transformMesh(document, mesh, placement);
    renumberSlots(document, mesh, (slot) => numbers.get(slot) ?? 0);
  }
  for (const node of nodes) node.setSkin(skin);
}
