import { DEGREES, Matrix4, Quaternion, Vector3 } from '../base/algebra.js';
import { sha256 } from '../base/hash.js';
import { perBody } from '../motion/bodies-seen.js';
import { matrixAt, restWorld } from '../motion/kinematics.js';
import { lineage, type Model, POSE, type Rig } from '../motion/model.js';

/** A transform against the nearest joint above, or the parent node for a root. */
export interface JointPose {
  translation: Vector3;
  rotation: Quaternion;
  scale: Vector3;
}

export interface SkeletonJoint {
  node: number;
  name: string;
  /** The name of the nearest joint above. */
  parent?: string;
  /** Names from the root joint down. */
  path: string[];
  pose: JointPose;
}

export interface Skeleton {
  nodes: number[];
  joints: SkeletonJoint[];
  /** Joints whose rest pose is not the pose that the mesh was bound in, with the angle between the two. */
  unlikeBind: { node: number; degrees: number }[];
  /** A hash of the joints' paths and poses. The prefix is the format's version. */
  signature: string;
}

/** The file's skeletons, the main one first. Joints belong together when they share a skin, a tree or a parent. */
export const skeletonsOf = perBody((model: Model): Skeleton[] => {
  const { rig, skins } = model;
  const isJoint = new Set(rig.joints);
  const leaders = rig.names.map((_, node) => node);
  const leader = (node: number): number => {
    let top = node;
    while (leaders[top] !== top) top = leaders[top];
    leaders[node] = top;
    return top;
  };
  const join = (a: number, b: number): void => {
    leaders[leader(a)] = leader(b);
  };
  for (const joint of rig.joints) {
    const above = lineage(rig, joint)
      .slice(1)
      .find((node) => isJoint.has(node));
    if (above !== undefined || rig.parents[joint] >= 0) join(joint, above ?? rig.parents[joint]);
  }
  for (const { nodes } of skins) for (const node of nodes) join(node, nodes[0]);

  const groups = new Map<number, number[]>();
  for (const joint of rig.joints) groups.set(leader(joint), [...(groups.get(leader(joint)) ?? []), joint]);
  // A rigging tool's guides may outnumber the joints, but they hang side by side and form no limbs.
  const isChained = (joint: number): boolean => isJoint.has(rig.parents[rig.parents[joint]]);
  return [...groups.values()]
    .map((nodes) => ({ nodes, chained: nodes.filter(isChained).length }))
    .sort((a, b) => Math.sign(b.chained) - Math.sign(a.chained) || b.nodes.length - a.nodes.length)
    .map(({ nodes }) => describe(model, nodes));
});

function decompose(matrix: Matrix4): JointPose {
  const pose = { translation: new Vector3(), rotation: new Quaternion(), scale: new Vector3() };
  matrix.decompose(pose.translation, pose.rotation, pose.scale);
  return pose;
}

/** Taken from the node's own numbers where possible, so that no arithmetic blurs the hash. */
function restPose(rig: Rig, node: number, above?: number): JointPose {
  if (above !== undefined && above !== rig.parents[node]) {
    const world = restWorld(rig);
    return decompose(matrixAt(world, above).invert().multiply(matrixAt(world, node)));
  }
  return {
    translation: new Vector3().fromArray(rig.rest, node * POSE),
    rotation: new Quaternion().fromArray(rig.rest, node * POSE + 3).normalize(),
    scale: new Vector3().fromArray(rig.rest, node * POSE + 7),
  };
}

/** The pose that a skin's inverse bind matrices imply for `node` against `above`. */
function bindPose({ skins }: Model, node: number, above: number): JointPose | undefined {
  const skin = skins.find(({ nodes, inverseBind }) => inverseBind && nodes.includes(node) && nodes.includes(above));
  if (!skin?.inverseBind) return undefined;
  const [own, parent] = [node, above].map((joint) =>
    matrixAt(skin.inverseBind as Float64Array, skin.nodes.indexOf(joint)),
  );
  return Math.abs(own.determinant()) > 0 ? decompose(new Matrix4().multiplyMatrices(parent, own.invert())) : undefined;
}

function describe(model: Model, nodes: number[]): Skeleton {
  const { rig } = model;
  const members = new Set(nodes);
  const poses = nodes.map((node) => {
    const line = lineage(rig, node).filter((joint) => members.has(joint));
    const above = line.at(1);
    return {
      node,
      line,
      rest: restPose(rig, node, above),
      bind: above === undefined ? undefined : bindPose(model, node, above),
    };
  });
  const unlikeBind = poses
    .map(({ node, rest, bind }) => ({ node, degrees: bind ? rest.rotation.angleTo(bind.rotation) * DEGREES : 0 }))
    .filter(({ degrees }) => degrees > 1);
  // Rest pose stands for bind pose, since files without a mesh have nothing else and quantizing a mesh rewrites its
  // bind matrices. But a file saved on some frame of its animation is known by the pose that its mesh was bound in.
  const posed = unlikeBind.length > nodes.length / 4;
  const joints = poses.map(({ node, line, rest, bind }) => ({
    node,
    name: rig.names[node],
    parent: rig.names[line[1]],
    path: line.map((joint) => rig.names[joint]).reverse(),
    pose: (posed && bind) || rest,
  }));
  return { nodes, joints, unlikeBind, signature: sign(joints) };
}

function sign(joints: SkeletonJoint[]): string {
  const round = (value: number): number => Math.round(value * 1e4) + 0;
  const lines = joints.map(({ path, pose }) => {
    const rotation = pose.rotation.toArray().map(round);
    // A quaternion and its negation are one rotation.
    const sign = Math.sign(rotation.findLast((value) => value !== 0) ?? 1);
    return JSON.stringify([
      path,
      pose.translation.toArray().map(round),
      rotation.map((value) => value * sign),
      pose.scale.toArray().map(round),
    ]);
  });
  return `v1-${sha256(lines.sort().join('\n')).slice(0, 16)}`;
}
