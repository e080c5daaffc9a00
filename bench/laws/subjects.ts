export type Body = 'humanoid' | 'animal' | 'arms' | 'face';

/** The last three are made from a subject's gait or idle; `stage.ts` says how. */
export type Sort = 'idle' | 'gait' | 'action' | 'crouch' | 'death' | 'walking take' | 'standing take' | 'talk';

/** A sound character. Its joints are named here, so that motionqc's own roles cannot choose where a fault goes. */
export interface Subject {
  id: string;
  body: Body;
  /** In the corpus. */
  path: string;
  clips: Partial<Record<Sort, string>>;
  /** What `*` stands for in a joint's name, left and right. A name may go on with `_` and a number. */
  sides: [string, string];
  /** Its nodes hold a frame of a jump, so its rest pose is read from its bind matrices. */
  isSavedPosed?: true;
  /** Its gait has no closing key, and is given one. */
  hasOpenGait?: true;
  /** The joint that carries the whole body. */
  hips?: string;
  head?: string;
  /** Upper arm, forearm and hand. An animal's foreleg. */
  arm: [string, string, string];
  /** Thigh, shin, foot and toes. An animal's hind leg. */
  leg?: [string, string, string, string];
  /** The mesh that a hand holds. */
  prop?: string;
  /** Meshes that a game would hide. */
  hidden?: RegExp;
  /** The head's mesh, and where its left eye is: across and up from the middle of its box, in half widths. */
  face?: { mesh: string; eye: [number, number] };
}

const KNIGHT = {
  path: 'corpus/kaykit-adventurers/Knight.glb',
  sides: ['l', 'r'],
  hips: 'hips',
  head: 'head',
  arm: ['upperarm.*', 'lowerarm.*', 'wrist.*'],
  leg: ['upperleg.*', 'lowerleg.*', 'foot.*', 'toes.*'],
} satisfies Partial<Subject>;

const RIGIFY = {
  sides: ['L', 'R'],
  arm: ['DEF-upper_arm.*', 'DEF-forearm.*', 'DEF-hand.*'],
  leg: ['DEF-thigh.*', 'DEF-shin.*', 'DEF-foot.*', 'DEF-toe.*'],
} satisfies Partial<Subject>;

export const SUBJECTS: Subject[] = [
  {
    ...RIGIFY,
    id: 'quaternius',
    body: 'humanoid',
    path: 'corpus/quaternius-ual/AnimationLibrary_Godot_Standard.gltf',
    clips: { idle: 'Idle_Loop', gait: 'Walk_Loop', action: 'Sword_Attack', crouch: 'Sitting_Enter', death: 'Death01' },
    hips: 'DEF-hips',
    head: 'DEF-head',
  },
  {
    ...KNIGHT,
    id: 'knight',
    body: 'humanoid',
    clips: {
      idle: 'Idle',
      gait: 'Walking_A',
      action: '1H_Melee_Attack_Chop',
      crouch: 'Sit_Floor_Down',
      death: 'Death_A',
    },
    prop: '1H_Sword',
    hidden: /Shield|Offhand|2H_Sword/,
  },
  {
    id: 'mannequiny',
    body: 'humanoid',
    path: 'corpus/gdquest-mannequiny/mannequiny-0.3.0.glb',
    clips: { idle: 'idle', gait: 'run', action: 'fight_kick', crouch: 'air_land' },
    sides: ['l', 'r'],
    isSavedPosed: true,
    hips: 'pelvis',
    head: 'head',
    arm: ['upperarm.*', 'lowerarm.*', 'hand.*'],
    leg: ['thigh.*', 'calf.*', 'foot.*', 'ball.*'],
  },
  {
    ...RIGIFY,
    id: 'lumberjack',
    body: 'humanoid',
    path: 'wild/playcanvas/lumberjack.glb',
    clips: { gait: 'Walk' },
    hips: '_rootJoint',
    head: 'DEF-head',
  },
  {
    id: 'bevy',
    body: 'humanoid',
    path: 'wild/bevy-anim-graph/character_rigged.glb',
    clips: { idle: 'Stand', action: 'Wave' },
    sides: ['L', 'R'],
    hips: 'spine',
    head: 'spine.006',
    arm: ['upper_arm.*', 'forearm.*', 'hand.*'],
    leg: ['thigh.*', 'shin.*', 'foot.*', 'toe.*'],
  },
  {
    id: 'fox',
    body: 'animal',
    path: 'corpus/mesh2motion/fox-animations.glb',
    clips: { idle: 'Idle', gait: 'Walk', action: 'Bite', death: 'Death' },
    sides: ['L', 'R'],
    hasOpenGait: true,
    hips: 'Hips',
    head: 'Head',
    arm: ['Front_Leg_Upper_*', 'Front_Leg_Lower_*', 'Front_Leg_Foot_*'],
    leg: ['Back_Leg_Upper_*', 'Back_Leg_Lower_*', 'Back_Leg_Foot_*', 'Back_Leg_Foot_1_*'],
  },
  {
    id: 'horse',
    body: 'animal',
    path: 'corpus/mesh2motion/horse-animations.glb',
    clips: { idle: 'Idle', gait: 'Walk', action: 'Kick', death: 'Death' },
    sides: ['l', 'r'],
    hasOpenGait: true,
    hips: 'hips',
    head: 'head',
    arm: ['front_leg_upper_*', 'front_leg_lower_*', 'front_leg_foot_*'],
    leg: ['back_leg_upper_*', 'back_leg_lower_*', 'back_leg_foot_*', 'back_leg_toe_*'],
  },
  {
    id: 'arms',
    body: 'arms',
    path: 'failing/faults-2/arms/untouched/character.glb',
    clips: { idle: 'Idle', gait: 'Walk', action: 'ReloadMag' },
    sides: RIGIFY.sides,
    arm: RIGIFY.arm,
    prop: 'weapon',
  },
  {
    id: 'robot-face',
    body: 'face',
    path: 'corpus/threejs/RobotExpressive.glb',
    clips: { idle: 'Idle' },
    sides: ['L', 'R'],
    arm: ['UpperArm.*', 'LowerArm.*', 'Palm2.*'],
    face: { mesh: 'Head', eye: [0.45, 0] },
  },
  {
    ...KNIGHT,
    id: 'knight-face',
    body: 'face',
    clips: { idle: 'Idle' },
    hidden: /Shield|Sword|Helmet/,
    face: { mesh: 'Knight_Head', eye: [0.38, -0.2] },
  },
];
