import { DEGREES, Matrix4, Quaternion, Vector3 } from '../../base/algebra.js';
import { restPosition, restWorld, rotationAt } from '../../motion/kinematics.js';
import { lineage, type Rig } from '../../motion/model.js';

// With a bone map, Godot's importer renames a model's bones after its humanoid profile and gives them the profile's axes.
// Animations that are stored for such a model are in those axes, and their positions are in heights of the hips.

export interface BoneMap {
  /** The model's bone for each of the profile's. */
  bones: Record<string, string>;
  /** The importer first turns the limbs into a T-pose, where they are off by more degrees than this. */
  silhouette?: { threshold: number; except: string[] };
}

type Direction = [x: number, y: number, z: number];
const [LEFT, UP, AHEAD]: Direction[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const [RIGHT, DOWN, BACK] = [LEFT, UP, AHEAD].map((way) => way.map((part) => -part) as Direction);

/** Where the profile's bones point (y) and have their x, in the skeleton's space, for the left side or the middle. */
const AXES: [bone: RegExp, y: Direction, x: Direction][] = [
  [/Eye|Toes/, AHEAD, LEFT],
  [/Jaw|Foot/, AHEAD, RIGHT],
  [/Shoulder/, LEFT, AHEAD],
  [/LowerArm/, LEFT, DOWN],
  [/Thumb/, [Math.SQRT2, 0, 1], UP],
  [/UpperArm|Hand|Index|Middle|Ring|Little/, LEFT, BACK],
  [/UpperLeg/, DOWN, RIGHT],
  [/LowerLeg/, DOWN, LEFT],
];

/** The rest rotation of a bone of the humanoid profile, in the skeleton's space. */
export function profileRotation(bone: string): Quaternion {
  const [, along = UP, across = LEFT] = AXES.find(([pattern]) => pattern.test(bone)) ?? [];
  const [y, x] = [along, across].map((way) => new Vector3(...way).normalize());
  const turn = new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(x, y, x.clone().cross(y)));
  return bone.startsWith('Right') ? turn.set(turn.x, -turn.y, -turn.z, turn.w) : turn;
}

/** The bones at which those of the profile point, where they have several below them. */
const TAILS = /Spine|Chest|Neck|Head|MiddleProximal/;

/** Each node's rest rotation in the world, once the limbs are turned the way of the profile's. */
function restRotations(rig: Rig, names: Map<number, string>, silhouette: BoneMap['silhouette']): Quaternion[] {
  const turns: Quaternion[] = [];
  const mappedAbove = (node: number): number | undefined =>
    lineage(rig, rig.parents[node]).find((own) => names.has(own));
  for (const [node, parent] of rig.parents.entries()) {
    turns[node] = turns[parent] ?? new Quaternion();
    const name = names.get(node);
    if (!silhouette || !name || /^(Root|Head)$/.test(name) || silhouette.except.includes(name)) continue;
    const below = [...names].filter(([own]) => mappedAbove(own) === node);
    const [tail] = (below.length === 1 ? below[0] : below.find(([, own]) => TAILS.test(own))) ?? [];
    if (tail === undefined) continue;
    const way = restPosition(rig, tail).sub(restPosition(rig, node)).normalize().applyQuaternion(turns[node]);
    const due = new Vector3(...UP).applyQuaternion(profileRotation(name));
    if (way.angleTo(due) * DEGREES > silhouette.threshold)
      turns[node] = new Quaternion().setFromUnitVectors(way, due).multiply(turns[node]);
  }
  return turns.map((turn, node) => turn.clone().multiply(rotationAt(restWorld(rig), node)));
}

export interface Refit {
  /** The nodes of the mapped bones, by their names in the profile. */
  bones: Map<string, number>;
  /** For each node, its axes in Godot against its own. */
  axes: Quaternion[];
  /** World units in a stored position of 1. */
  unit: number;
}

/** `find` gives the node of a bone by the name that it had before the map. */
export function refit(rig: Rig, { bones, silhouette }: BoneMap, find: (bone: string) => number | undefined): Refit {
  const names = new Map<number, string>();
  for (const [name, own] of Object.entries(bones)) {
    const node = find(own);
    if (node !== undefined) names.set(node, name);
  }
  // A bone that is not mapped takes its parent's axes, and the skeleton takes the world's.
  const fitted: Quaternion[] = [];
  for (const [node, parent] of rig.parents.entries()) {
    const name = names.get(node);
    fitted[node] = name ? profileRotation(name) : (fitted[parent] ?? new Quaternion());
  }
  const mapped = new Map([...names].map(([node, name]) => [name, node]));
  const hips = mapped.get('Hips');
  const skeleton = lineage(rig, hips ?? -1).find((node) => !rig.joints.includes(node));
  const heightOf = (node?: number): number => (node === undefined ? 0 : restPosition(rig, node).y);
  return {
    bones: mapped,
    axes: restRotations(rig, names, silhouette).map((own, node) => own.invert().multiply(fitted[node])),
    unit: Math.abs(heightOf(hips) - heightOf(skeleton)) || 1,
  };
}
