export const SIDES = ['left', 'right'] as const;
export type Side = (typeof SIDES)[number];

const TRUNK = ['hips', 'spine', 'chest', 'upperChest', 'neck', 'head'] as const;
export const ARM = ['Shoulder', 'UpperArm', 'LowerArm', 'Hand'] as const;
export const LEG = ['UpperLeg', 'LowerLeg', 'Foot', 'Toes'] as const;
export const FINGERS = [
  ['ThumbMetacarpal', 'ThumbProximal', 'ThumbDistal'],
  ['IndexProximal', 'IndexIntermediate', 'IndexDistal'],
  ['MiddleProximal', 'MiddleIntermediate', 'MiddleDistal'],
  ['RingProximal', 'RingIntermediate', 'RingDistal'],
  ['LittleProximal', 'LittleIntermediate', 'LittleDistal'],
] as const;

export type LimbPart = (typeof ARM)[number] | (typeof LEG)[number] | (typeof FINGERS)[number][number];

/** A humanoid joint's meaning. The names are those of VRM 1.0. */
export type Role = (typeof TRUNK)[number] | `${Side}${LimbPart}`;

export const LIMB_PARTS: LimbPart[] = [...ARM, ...LEG, ...FINGERS.flat()];
export const ROLES: Role[] = [...TRUNK, ...SIDES.flatMap((side) => LIMB_PARTS.map((part): Role => `${side}${part}`))];

/** Without these a rig is not treated as a humanoid. */
export const CRITICAL_ROLES: Role[] = [
  'hips',
  'head',
  ...SIDES.flatMap((side) =>
    (['UpperArm', 'LowerArm', 'Hand', 'UpperLeg', 'LowerLeg', 'Foot'] as const).map((part): Role => `${side}${part}`),
  ),
];

/** What the joints of one rig mean. All numbers are node indices. */
export interface RigRoles {
  /** The rig family's name, or "unknown". */
  family: string;
  evidence: string;
  joints: Map<Role, number>;
  /** Twist joints, each with the limb segment whose roll it carries. */
  twists: Map<number, Role>;
  /** Local rotations, xyzw, that adjust the T-pose which retargeting finds. */
  restCorrections: Map<number, number[]>;
}

export function isHumanoid({ joints }: Pick<RigRoles, 'joints'>): boolean {
  return CRITICAL_ROLES.every((role) => joints.has(role));
}

export const LIMB_SEGMENTS = [
  ['UpperArm', 'LowerArm'],
  ['LowerArm', 'Hand'],
  ['UpperLeg', 'LowerLeg'],
  ['LowerLeg', 'Foot'],
] as const;
