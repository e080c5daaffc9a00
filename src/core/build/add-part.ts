import type { Node } from '@gltf-transform/core';
import type { Matrix4 } from '../base/algebra.js';
import { count, length, listed } from '../base/text.js';
import type { Asset } from '../formats/asset.js';
import { readNotes } from '../formats/notes.js';
import { extractModel } from '../motion/extract.js';
import { matrixAt, restWorld } from '../motion/kinematics.js';
import { lineage } from '../motion/model.js';
import { storedPoseOf } from '../rig/bind-pose.js';
import { scaleOf } from '../rig/size.js';
import { hangOn, rigidTops } from './attach.js';
import { type Body, nodesSkinnedBy, type Source, sourceOf } from './body.js';
import { boundSkeleton } from './bound-skeleton.js';
import { PartCopier } from './copy-part.js';
import { fitPart } from './fit-part.js';
import { type Foreign, liftForeign } from './foreign.js';
import { applySkin, planSkin, SAME_BIND_POSE } from './join-skin.js';
import { paint } from './paint.js';
import { followableNodes, isSameName, pairNodes } from './pair-nodes.js';
import { recipeFault, unknownName } from './recipe-fault.js';
import type { Remarks } from './results.js';
import type { PartEntry } from './settings.js';

/** One part on its way into the body. */
interface Joining {
  body: Body;
  part: Source;
  entry: PartEntry;
  /** The part's nodes to the body's. */
  pairs: Map<number, number>;
  copier: PartCopier;
  remarks: Remarks;
  /** The body's node for what has no other to follow. */
  fallback(name: string): number;
}

function jointNamed({ model }: Body, name: string, key: string): number {
  const { names, joints } = model.rig;
  const nodes = [...followableNodes(model), ...names.keys()];
  const found = nodes.find((node) => names[node] === name) ?? nodes.find((node) => isSameName(names[node], name));
  if (found !== undefined) return found;
  const choices = (joints.length > 0 ? joints : nodes).map((node) => names[node]);
  throw unknownName(`${key}.attach`, `the body has no joint "${name}".`, name, choices, 'Give a body with a skeleton.');
}

function addSkinned({ body, part, pairs, copier, remarks, fallback }: Joining): void {
  const { names } = body.model.rig;
  const root = body.document.getRoot();
  for (const skin of part.model.skins) {
    const nodes = nodesSkinnedBy(part, skin);
    if (nodes.length === 0) continue;
    const plan = planSkin(part.model, skin, body, pairs, fallback);
    const joins = plan.difference < SAME_BIND_POSE * scaleOf(body.character);
    // glTF wants a skinned mesh at the top of the scene.
    const copies = nodes.map((node) => copier.skinnedNode(node));
    for (const copy of copies) (root.getDefaultScene() ?? root.listScenes()[0])?.addChild(copy);
    applySkin(body, copies, plan, joins);

    const meshes = listed(nodes.map((node) => node.getName()));
    const differs = `its bind pose differs from the body’s by ${length(plan.difference)} at ${names[plan.worstJoint]}`;
    if (joins) remarks.notes.push(`${meshes} joined the body’s skin${plan.difference > 1e-4 ? `; ${differs}` : ''}`);
    else remarks.warnings.push(`it keeps its own skin, on ${meshes}: ${differs}`);
    const standIns = [...plan.standIns].map(([name, joint]) => `${name} follows ${names[joint]}`);
    if (standIns.length > 0)
      remarks.notes.push(`the body lacks ${count(standIns.length, 'joint')}: ${listed(standIns)}`);
  }
}

function addRigid({ body, part, entry, pairs, copier, remarks, fallback }: Joining, attached?: number): void {
  const { model } = part;
  const tops = rigidTops(model, pairs);
  const anchorOf = (top: number): number | undefined => lineage(model.rig, top).find((node) => pairs.has(node));
  const hung: string[] = [];
  // A joint may hold a mesh of its own. The pieces under it are hung in their own right, and so are not copied with it.
  const aboveTops = new Set(tops.flatMap((top) => lineage(model.rig, top)));
  const isOfPiece = (child: Node): boolean => {
    const node = part.nodes.indexOf(child);
    return !child.getSkin() && !pairs.has(node) && !aboveTops.has(node);
  };
  const hang = (top: number, joint: number, matrix: Matrix4, how = ''): void => {
    body.nodes[joint].addChild(copier.node(part.nodes[top], isOfPiece).setMatrix(matrix.toArray()));
    hung.push(`${model.rig.names[top]} hangs on ${body.model.rig.names[joint]}${how}`);
  };

  // A piece under a joint that the body has keeps its place against that joint.
  const fit = fitPart(boundSkeleton(model), body.skeleton, pairs, SAME_BIND_POSE * scaleOf(body.character));
  for (const top of tops) {
    const anchor = anchorOf(top);
    if (anchor === undefined) continue;
    const own = pairs.get(anchor) as number;
    const joint = attached ?? own;
    const local = fit.inverseBind(anchor).multiply(matrixAt(storedPoseOf(model).world, top));
    // Moved to another joint, it stays where it was on the body.
    if (joint !== own && entry.space !== 'joint')
      local.premultiply(body.skeleton.matrixOf(joint).invert().multiply(body.skeleton.matrixOf(own)));
    hang(top, joint, local);
  }

  const loose = tops.filter((top) => anchorOf(top) === undefined);
  if (loose.length > 0) {
    const joint = fallback(model.rig.names[loose[0]]);
    const { space, matrix } = hangOn(body, joint, model, loose, entry.space);
    const how = space === 'joint' ? ', with its origin at that joint' : ', where it was modelled';
    for (const top of loose) hang(top, joint, matrix.clone().multiply(matrixAt(restWorld(model.rig), top)), how);
    if (attached === undefined) remarks.warnings.push('it has no skin and no "attach", so it follows the head');
  }
  if (hung.length > 0) remarks.notes.push(listed(hung, 3));
}

/** Adds a part's meshes to the body's document. Returns its unknown extensions, and says in `remarks` what was done. */
export function addPart(body: Body, asset: Asset, entry: PartEntry, key: string, remarks: Remarks): Foreign {
  const foreign = liftForeign(asset);
  paint(asset.document, entry);
  const part = sourceOf(asset.document, extractModel(asset));
  // Of a part's levels of detail, only the first is taken.
  for (const node of part.nodes) if (readNotes(node).lod) node.traverse((own) => own.setMesh(null));
  if (part.model.parts.length === 0)
    throw recipeFault(key, `${entry.file} has no mesh.`, 'List a file of clips under "clips".');

  const attached = entry.attach === undefined ? undefined : jointNamed(body, entry.attach, key);
  const fallback = (name: string): number => {
    const joint = attached ?? body.head;
    if (joint !== undefined) return joint;
    throw recipeFault(
      key,
      `${name} is on no joint that the body has, and the body has no head for it to follow.`,
      'Name a joint in "attach".',
    );
  };
  const copier = new PartCopier(body.document, asset.document, part.nodes);
  const joining = { body, part, entry, pairs: pairNodes(part.model, body.model), copier, remarks, fallback };
  addSkinned(joining);
  addRigid(joining, attached);

  const carried = copier.foreign(foreign);
  if (carried.owners.size === 0) copier.shareDuplicates();
  const namesIn = ({ owners }: Foreign): string[] => [...owners.values()].flatMap(Object.keys);
  const lost = new Set(namesIn(foreign).filter((name) => !namesIn(carried).includes(name)));
  if (lost.size > 0) remarks.warnings.push(`its extensions are not carried over: ${listed([...lost])}`);
  return carried;
}
