import { forwardKinematics, matrixAt } from '../../motion/kinematics.js';
import { MATRIX, POSE, POSE_OFFSET } from '../../motion/model.js';
import { type Role, SIDES } from '../../rig/roles.js';
import type { Nodes } from '../decoder.js';

// Nodes for clips that have no model to play on.

/** A node's path from the Animator's object, and what is known of its local pose. */
export interface PlacedNode {
  path: string;
  translation?: number[];
  rotation?: number[];
  scale?: number[];
}

const AT_REST = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1];
/** The name of the Animator's own object, whose path is empty. */
const TOP = 'Animator';

const parentOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf('/'), 0));

/** These nodes and those above them, all of them joints. `paths` gives each one's. */
function nodesAt(placed: PlacedNode[]): Nodes & { paths: string[] } {
  const all = new Set(['', ...placed.map(({ path }) => path)]);
  for (const path of all) all.add(parentOf(path));
  const paths = [...all].sort();
  const index = new Map(paths.map((path, at) => [path, at]));
  const rest = Float64Array.from(paths.flatMap(() => AT_REST));
  for (const node of placed)
    for (const part of ['translation', 'rotation', 'scale'] as const)
      if (node[part]) rest.set(node[part], (index.get(node.path) as number) * POSE + POSE_OFFSET[part]);
  return {
    paths,
    names: paths.map((path) => path.slice(path.lastIndexOf('/') + 1) || TOP),
    parents: Int32Array.from(paths, (path) => (path ? (index.get(parentOf(path)) as number) : -1)),
    rest,
    joints: [...paths.keys()],
  };
}

/** Metres from an object's origin to the point that stands for its extent, which is not known. It lies on no axis. */
const REACH = [0.3, 0.3, 0.3];

/** The same for a scene's objects. Each that has no other under it is given a tip, so that its turning shows. */
export function objectsAt(placed: PlacedNode[]): Nodes & { paths: string[] } {
  const { paths, names, parents, rest } = nodesAt(placed);
  const inner = new Set(parents);
  const world = forwardKinematics(parents, rest, new Float64Array(paths.length * MATRIX));
  const tips = paths.flatMap((path, node) => {
    const scale = matrixAt(world, node).getMaxScaleOnAxis() || 1;
    return inner.has(node)
      ? []
      : { path: `${path && `${path}/`}${names[node]} tip`, translation: REACH.map((part) => part / scale) };
  });
  return nodesAt([...placed, ...tips]);
}

/** Each joint of a chain with its offset from the one before, in metres. */
function chain(above: string, joints: [Role, number, number, number][]): PlacedNode[] {
  return joints.map(([, ...translation], at) => ({
    path: [above, ...joints.slice(0, at + 1).map(([role]) => role)].filter(Boolean).join('/'),
    translation,
  }));
}

/** An adult in a T-pose, for a humanoid clip whose character cannot be read. */
export function mannequin(): Nodes {
  const trunk = chain('', [
    ['hips', 0, 0.98, 0],
    ['spine', 0, 0.1, 0],
    ['chest', 0, 0.12, 0],
    ['upperChest', 0, 0.12, 0],
    ['neck', 0, 0.17, 0],
    ['head', 0, 0.1, 0],
  ]);
  const limbs = SIDES.flatMap((side) => {
    const out = side === 'left' ? 1 : -1;
    return [
      ...chain(trunk[0].path, [
        [`${side}UpperLeg`, 0.09 * out, -0.06, 0],
        [`${side}LowerLeg`, 0, -0.42, 0],
        [`${side}Foot`, 0, -0.42, 0],
        [`${side}Toes`, 0, -0.07, 0.13],
      ]),
      ...chain(trunk[3].path, [
        [`${side}Shoulder`, 0.05 * out, 0.11, 0],
        [`${side}UpperArm`, 0.12 * out, 0, 0],
        [`${side}LowerArm`, 0.28 * out, 0, 0],
        [`${side}Hand`, 0.26 * out, 0, 0],
      ]),
    ];
  });
  const nodes = nodesAt([...trunk, ...limbs]);
  return { ...nodes, joints: nodes.joints.slice(1) };
}
