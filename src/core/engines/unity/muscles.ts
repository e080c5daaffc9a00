import { DEGREES, Matrix4, Quaternion, Vector3 } from '../../base/algebra.js';
import { lazy } from '../../base/lazy.js';
import { keepInHemisphere } from '../../formats/baked-clip.js';
import type { Track } from '../../formats/clip.js';
import { POSE, POSE_OFFSET } from '../../motion/model.js';
import { PoseEditor } from '../../motion/pose-editor.js';
import type { Humanoid } from '../../rig/humanoid.js';
import { FINGERS, type Role, SIDES, type Side } from '../../rig/roles.js';
import { toTPose } from '../../rig/t-pose.js';

// A humanoid clip stores each joint as shares of its range, and the body as its centre of mass and its orientation.
// Unity derives the joints' axes from the avatar. Here they are those of a square T-pose that faces +Z, with +X to its
// left, and the ranges are Unity's defaults. So a pose is near Unity's, and a break in the motion is exactly where it is.

type Axis = [x: number, y: number, z: number];

/** Its curve's name, the axis about which a positive value turns, and the degrees at -1 and at 1. */
type Muscle = [name: string, axis: Axis, least: number, most: number];

interface Bone {
  role: Role;
  parent?: Role;
  swings: Muscle[];
  twist?: Muscle;
  /** The values of `swings` in the T-pose. Default: 0. */
  straight?: number[];
  /** The share of the twist that the joint passes on to the next without showing it. */
  passes?: number;
}

const [X, Y, Z]: Axis[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const minus = ([x, y, z]: Axis): Axis => [-x, -y, -z];

function trunkBone(role: Role, parent: Role, [bend, lean, turn]: string[], range = 40): Bone {
  return {
    role,
    parent,
    swings: [
      [bend, minus(X), -range, range],
      [lean, Z, -range, range],
    ],
    twist: [turn, minus(Y), -range, range],
  };
}

const backNames = (name: string): string[] => [`${name} Front-Back`, `${name} Left-Right`, `${name} Twist Left-Right`];
const neckNames = (name: string): string[] => [
  `${name} Nod Down-Up`,
  `${name} Tilt Left-Right`,
  `${name} Turn Left-Right`,
];

/** Axes are written for the left side. Thumbs are left as they are in the T-pose. */
function limbBones(side: Side): Bone[] {
  const Side = side === 'left' ? 'Left' : 'Right';
  const muscle = (name: string, [x, y, z]: Axis, least: number, most = -least): Muscle => [
    name.startsWith('Hand.') ? Side + name : `${Side} ${name}`,
    side === 'left' ? [x, y, z] : [x, -y, -z],
    least,
    most,
  ];
  const fingers = FINGERS.slice(1).flatMap((parts) =>
    parts.map(
      (part, at): Bone => ({
        role: `${side}${part}`,
        parent: `${side}${parts[at - 1] ?? 'Hand'}`,
        swings: [muscle(`Hand.${parts[0].replace('Proximal', '')}.${at + 1} Stretched`, Z, at === 0 ? -50 : -45)],
        straight: [at === 0 ? 0.67 : 0.81],
      }),
    ),
  );
  return [
    {
      role: `${side}UpperLeg`,
      parent: 'hips',
      swings: [muscle('Upper Leg Front-Back', X, -90, 50), muscle('Upper Leg In-Out', Z, -60)],
      twist: muscle('Upper Leg Twist In-Out', Y, -60),
      straight: [0.6],
      passes: 0.5,
    },
    {
      role: `${side}LowerLeg`,
      parent: `${side}UpperLeg`,
      swings: [muscle('Lower Leg Stretch', minus(X), -80)],
      twist: muscle('Lower Leg Twist In-Out', Y, -90),
      straight: [1],
      passes: 0.5,
    },
    {
      role: `${side}Foot`,
      parent: `${side}LowerLeg`,
      swings: [muscle('Foot Up-Down', X, -50), muscle('Foot Twist In-Out', Z, -30)],
    },
    { role: `${side}Toes`, parent: `${side}Foot`, swings: [muscle('Toes Up-Down', X, -50)] },
    {
      role: `${side}Shoulder`,
      parent: 'upperChest',
      swings: [muscle('Shoulder Down-Up', Z, -15, 30), muscle('Shoulder Front-Back', Y, -15)],
    },
    {
      role: `${side}UpperArm`,
      parent: `${side}Shoulder`,
      swings: [muscle('Arm Down-Up', Z, -60, 100), muscle('Arm Front-Back', Y, -100)],
      twist: muscle('Arm Twist In-Out', minus(X), -90),
      straight: [0.4, 0.3],
      passes: 0.5,
    },
    {
      role: `${side}LowerArm`,
      parent: `${side}UpperArm`,
      swings: [muscle('Forearm Stretch', Y, -80)],
      twist: muscle('Forearm Twist In-Out', minus(X), -90),
      straight: [1],
      passes: 0.5,
    },
    {
      role: `${side}Hand`,
      parent: `${side}LowerArm`,
      swings: [muscle('Hand Down-Up', Z, -80), muscle('Hand In-Out', Y, -40)],
    },
    ...fingers,
  ];
}

/** Parents first. */
const BONES: Bone[] = [
  { role: 'hips', swings: [] },
  trunkBone('spine', 'hips', backNames('Spine')),
  trunkBone('chest', 'spine', backNames('Chest')),
  trunkBone('upperChest', 'chest', backNames('UpperChest'), 20),
  trunkBone('neck', 'upperChest', neckNames('Neck')),
  trunkBone('head', 'neck', neckNames('Head')),
  ...SIDES.flatMap(limbBones),
];

const MUSCLES = new Set(
  BONES.flatMap(({ swings, twist }) => [...swings, ...(twist ? [twist] : [])].map(([name]) => name)),
);

export const isMuscle = (attribute: string): boolean => MUSCLES.has(attribute);

/** Stretches of the body, each with its share of Unity's default mass, which lies half way along it. */
const MASSES = SIDES.flatMap((side): [Role, Role, number][] => [
  [`${side}UpperLeg`, 'hips', 0.088],
  [`${side}UpperLeg`, `${side}UpperArm`, 0.073],
  [`${side}UpperArm`, `${side}UpperArm`, 0.085],
  ['head', 'head', 0.024],
  [`${side}UpperLeg`, `${side}LowerLeg`, 0.121],
  [`${side}LowerLeg`, `${side}Foot`, 0.049],
  [`${side}Foot`, `${side}Foot`, 0.012],
  [`${side}UpperArm`, `${side}LowerArm`, 0.024],
  [`${side}LowerArm`, `${side}Hand`, 0.018],
  [`${side}Hand`, `${side}Hand`, 0.006],
]);

const radiansOf = ([, , least, most]: Muscle, value: number): number => (value * (value < 0 ? -least : most)) / DEGREES;

/** The turns about each axis add up as tangents of half their angles. */
function swingOf(swings: Muscle[], values: number[]): Quaternion {
  const sum = new Vector3();
  for (const [at, muscle] of swings.entries())
    sum.addScaledVector(new Vector3(...muscle[1]), Math.tan(radiansOf(muscle, values[at] ?? 0) / 2));
  return new Quaternion(sum.x, sum.y, sum.z, 1).normalize();
}

/** Per role, its turn from the T-pose in world space, with the hips held still. */
function turnsOf(levelOf: (name: string) => number): Map<Role, Quaternion> {
  const [passed, shown] = [new Map<Role | undefined, Quaternion>(), new Map<Role, Quaternion>()];
  for (const { role, parent, swings, twist, straight = [], passes = 0 } of BONES) {
    const swung = (passed.get(parent)?.clone() ?? new Quaternion())
      .multiply(swingOf(swings, straight).invert())
      .multiply(
        swingOf(
          swings,
          swings.map(([name]) => levelOf(name)),
        ),
      );
    const twisted = (share: number): Quaternion =>
      twist
        ? new Quaternion()
            .setFromAxisAngle(new Vector3(...twist[1]), share * radiansOf(twist, levelOf(twist[0])))
            .premultiply(swung)
        : swung;
    passed.set(role, twisted(1));
    shown.set(role, twisted(1 - passes));
  }
  return shown;
}

/** The centre of mass, and the orientation of the frame that the hip and shoulder joints span. */
function bodyIn(humanoid: Humanoid, pose: PoseEditor): { centre: Vector3; orientation: Quaternion } {
  const at = (role: Role): Vector3 => pose.position(humanoid.node(role) as number);
  const centre = new Vector3();
  for (const [from, to, mass] of MASSES) centre.addScaledVector(at(from).add(at(to)), mass / 2);
  const [legs, arms] = (['UpperLeg', 'UpperArm'] as const).map((part) => SIDES.map((side) => at(`${side}${part}`)));
  const up = arms[0].clone().add(arms[1]).sub(legs[0]).sub(legs[1]).normalize();
  const forward = arms[0].sub(arms[1]).add(legs[0]).sub(legs[1]).cross(up).normalize();
  const basis = new Matrix4().makeBasis(up.clone().cross(forward), up, forward);
  return { centre, orientation: new Quaternion().setFromRotationMatrix(basis) };
}

/** Degrees. Unity takes a leg or a hand that is this near the T-pose as it is. */
const NEARLY_STRAIGHT = 15;

/** Per node, its world rotation in the avatar's T-pose. */
const avatarPoseOf = lazy((humanoid: Humanoid): Quaternion[] => {
  const { rotations, facing } = toTPose(humanoid);
  const ahead = new Quaternion().setFromAxisAngle(new Vector3(...Y), -facing / DEGREES);
  return rotations.map((square, node) => {
    const own = humanoid.pose.rotation(node).premultiply(ahead);
    return !humanoid.isPosed && own.angleTo(square) * DEGREES < NEARLY_STRAIGHT ? own : square;
  });
});

/** Poses the joints that have a role. `turnOf` is each one's turn from the T-pose, in world space. */
function setPose(humanoid: Humanoid, pose: PoseEditor, turnOf: (role: Role) => Quaternion | undefined): void {
  const rotations = avatarPoseOf(humanoid);
  for (const [role, node] of [...humanoid.character.roles.joints].sort((a, b) => a[1] - b[1])) {
    const turn = turnOf(role);
    if (turn) pose.setRotation(node, turn.clone().multiply(rotations[node]));
  }
}

/** The tracks of a humanoid clip. `curves` has, by attribute, a value for each of the `times`. What it lacks is 0. */
export function muscleTracks(humanoid: Humanoid, curves: Map<string, number[]>, times: Float32Array): Track[] {
  const { rig } = humanoid.character.model;
  const hips = humanoid.node('hips') as number;
  const pose = new PoseEditor(rig);
  setPose(humanoid, pose, () => new Quaternion());
  const straight = bodyIn(humanoid, pose);
  // Unity's unit for a humanoid is the height of its centre of mass in the T-pose.
  const unit = straight.centre.y - pose.position(humanoid.node('leftUpperLeg') as number).y + humanoid.hipHeight;
  const facing = new Quaternion().setFromAxisAngle(new Vector3(...Y), toTPose(humanoid).facing / DEGREES);
  const trackOf = (node: number, path: 'rotation' | 'translation', size: number): Track => ({
    ...{ node, path, size, times },
    values: new Float32Array(times.length * size),
    interpolation: 'LINEAR',
  });
  const turned = BONES.flatMap(({ role }) => humanoid.node(role) ?? []);
  const tracks = [trackOf(hips, 'translation', 3), ...turned.map((node) => trackOf(node, 'rotation', 4))];
  for (const frame of times.keys()) {
    const levelOf = (name: string, otherwise = 0): number => curves.get(name)?.[frame] ?? otherwise;
    const turns = turnsOf(levelOf);
    setPose(humanoid, pose, (role) => turns.get(role));
    // Unity's X points the other way.
    const wanted = new Quaternion(levelOf('RootQ.x'), -levelOf('RootQ.y'), -levelOf('RootQ.z'), levelOf('RootQ.w', 1));
    const place = new Vector3(-levelOf('RootT.x'), levelOf('RootT.y', 1), levelOf('RootT.z'));
    const { centre, orientation } = bodyIn(humanoid, pose);
    const turn = wanted.normalize().premultiply(facing).multiply(straight.orientation).multiply(orientation.invert());
    const arm = pose.position(hips).sub(centre).applyQuaternion(turn);
    pose.setRotation(hips, turn.multiply(pose.rotation(hips)));
    pose.setPosition(hips, place.multiplyScalar(unit).applyQuaternion(facing).add(arm));
    for (const { node, path, size, values } of tracks) {
      const from = node * POSE + POSE_OFFSET[path as 'rotation'];
      values.set(pose.local.subarray(from, from + size), frame * size);
    }
  }
  for (const { path, values } of tracks) if (path === 'rotation') keepInHemisphere(values);
  return tracks;
}
