import { DEFECTS, type DefectName } from '../fixtures/defects.js';
import { seededRandom } from '../fixtures/random.js';
import { DEGREES } from '../src/core/base/algebra.js';
import type { Clip } from '../src/core/formats/clip.js';
import { nameOf } from '../src/core/infer/clip-name.js';
import type { SampledClip } from '../src/core/measure/sampled-clip.js';
import { quaternionAngle } from '../src/core/motion/interpolate.js';
import { lineage, POSE } from '../src/core/motion/model.js';
import { bodyOf, rootsOf } from '../src/core/rig/body.js';
import { reachOf, sizeOf } from '../src/core/rig/size.js';

/** Published game packs. docs/accuracy.md says how far the second list was held out. */
export const PACKS = {
  tuning: [
    'kaykit-adventurers/*.glb',
    'quaternius-ual/*.gltf',
    'mesh2motion/{fox,spider}-*.glb',
    'ozz-proanimationbank/{locomotions,crossarms}.fbx',
    'kenney-platformer/*.glb',
  ],
  heldOut: [
    'kaykit-animations/*.glb',
    'gdquest-mannequiny/*.glb',
    'mesh2motion/{horse,bird}-*.glb',
    'quaternius-fbx/*.fbx',
    'threejs/*.glb',
    'kaykit-legacy-fbx/*.fbx',
    'rocketbox-biped/f_*.fbx',
  ],
};

// Which clips take which defects is decided from names alone, so that motionqc's own inferences cannot pick easy ones.
const OFF_FEET = /jump|swim|sit|lie|lay|driv|to_|pose/i;
const isGait = (name: string): boolean => /walk|run|jog|sprint|trot|sneak/i.test(name) && !OFF_FEET.test(name);
const isIdle = (name: string): boolean => /idle/i.test(name) && !OFF_FEET.test(name);
const CLASSES = {
  any: (name: string): boolean => !/pose|static|aim_|spawn/i.test(name),
  gait: isGait,
  idle: isIdle,
  grounded: (name: string): boolean => isGait(name) || isIdle(name),
  loop: (name: string): boolean => isGait(name) || isIdle(name) || /loop/i.test(name),
};

export interface Seed {
  defect: DefectName;
  title: string;
  rule: string;
  on: keyof typeof CLASSES;
  /** From weakest to strongest; `required` is the one that the headline figure counts. */
  amounts: number[];
  required: number;
  blocks: boolean;
  /** The frame that the finding must name, within one, if the defect has one. */
  frame?: 'site' | 'first' | 'last';
  repairable?: 'exactly' | 'closely' | 'lossy';
}

export const SEEDS: Seed[] = [
  {
    defect: 'seamOff',
    title: 'limb off at the wrap (degrees)',
    rule: 'loop-seam',
    on: 'loop',
    amounts: [2, 5, 10, 20, 35, 60],
    required: 35,
    blocks: true,
    frame: 'last',
    repairable: 'lossy',
  },
  {
    defect: 'cutShort',
    title: 'end of a gait cut off (share)',
    rule: 'loop-seam',
    on: 'gait',
    amounts: [0.1, 0.2, 0.3, 0.4],
    required: 0.3,
    blocks: true,
    frame: 'last',
    repairable: 'lossy',
  },
  {
    defect: 'sunk',
    title: 'sunk (of height)',
    rule: 'ground-penetration',
    on: 'grounded',
    amounts: [0.02, 0.04, 0.05, 0.06, 0.12],
    required: 0.06,
    blocks: true,
    repairable: 'closely',
  },
  {
    defect: 'hovering',
    title: 'hovering (of height)',
    rule: 'floating',
    on: 'grounded',
    amounts: [0.03, 0.05, 0.06, 0.08, 0.16],
    required: 0.08,
    blocks: true,
    repairable: 'closely',
  },
  {
    defect: 'scaleRamp',
    title: 'scale ramp (to)',
    rule: 'scale-drift',
    on: 'any',
    amounts: [1.06, 1.1, 1.15],
    required: 1.15,
    blocks: true,
  },
  {
    defect: 'scaled',
    title: 'scale (at)',
    rule: 'scale-drift',
    on: 'any',
    amounts: [1.1, 100],
    required: 100,
    blocks: true,
  },
  {
    defect: 'headingStep',
    title: 'heading step (degrees)',
    rule: 'heading-jump',
    on: 'any',
    amounts: [35, 45, 60, 120],
    required: 60,
    blocks: true,
    frame: 'site',
  },
  {
    defect: 'limbSpin',
    title: 'limb spun for a frame (degrees)',
    rule: 'pose-pop',
    on: 'any',
    amounts: [30, 60, 90, 150],
    required: 150,
    blocks: true,
    frame: 'site',
    repairable: 'lossy',
  },
  {
    defect: 'rootSpike',
    title: 'root displaced for a frame (of height)',
    rule: 'pose-pop',
    on: 'any',
    amounts: [0.06, 0.12, 0.25],
    required: 0.25,
    blocks: true,
    frame: 'site',
    repairable: 'lossy',
  },
  {
    defect: 'restFrame',
    title: 'rest pose as first frame',
    rule: 'rest-pose-frame',
    on: 'any',
    amounts: [1],
    required: 1,
    blocks: true,
    frame: 'first',
    repairable: 'lossy',
  },
  {
    defect: 'nanKey',
    title: 'NaN key',
    rule: 'gltf-validator',
    on: 'any',
    amounts: [1],
    required: 1,
    blocks: true,
    frame: 'site',
    repairable: 'lossy',
  },
  { defect: 'frozen', title: 'frozen gait', rule: 'frozen-clip', on: 'gait', amounts: [1], required: 1, blocks: true },
  {
    defect: 'negatedKeys',
    title: 'negated quaternion keys',
    rule: 'quaternion-flip',
    on: 'any',
    amounts: [1],
    required: 1,
    blocks: false,
    repairable: 'exactly',
  },
  {
    defect: 'lateStart',
    title: 'late start (frames)',
    rule: 'clip-timing',
    on: 'any',
    amounts: [2, 5],
    required: 5,
    blocks: false,
    repairable: 'exactly',
  },
  {
    defect: 'stillTail',
    title: 'motionless tail (seconds)',
    rule: 'clip-timing',
    on: 'any',
    amounts: [0.6, 1],
    required: 1,
    blocks: false,
    repairable: 'exactly',
  },
  {
    defect: 'noise',
    title: 'noise on one limb (degrees)',
    rule: 'jitter',
    on: 'any',
    amounts: [1, 2, 3, 6],
    required: 3,
    blocks: false,
  },
  {
    defect: 'skating',
    title: 'skating idle (of height)',
    rule: 'foot-slide',
    on: 'idle',
    amounts: [0.05, 0.1, 0.15],
    required: 0.15,
    blocks: false,
  },
];

/** Where a clip already starts within 20 degrees of rest on every joint, a rest frame is no defect. */
function startsAtRest({ motion }: SampledClip): boolean {
  const turns = motion.channels.filter(({ path }) => path === 'rotation');
  return turns.every(
    ({ node, values }) => quaternionAngle(values, 0, motion.model.rig.rest, node * POSE + 3) < 20 / DEGREES,
  );
}

export function takes(seed: Seed, clip: SampledClip): boolean {
  if (seed.defect === 'restFrame' && startsAtRest(clip)) return false;
  return clip.frames >= 10 && CLASSES[seed.on](nameOf(clip).text);
}

/** An arm if there is one (or any limb, when `anyLimb`), else the top of a branch off the trunk. */
function pickLimb({ character }: SampledClip, random: () => number, anyLimb: boolean): number {
  const { rig } = character.model;
  const { joints, hips } = bodyOf(character);
  const roles = (['leftUpperArm', 'rightUpperArm', 'rightLowerArm', 'leftUpperLeg', 'rightLowerLeg'] as const).slice(
    0,
    anyLimb ? 5 : 3,
  );
  const named = roles.flatMap((role) => character.roles.joints.get(role) ?? []);
  const limbs =
    named.length > 0
      ? named
      : joints.filter(
          (joint) =>
            /arm|leg|wing/i.test(rig.names[joint]) &&
            reachOf(character)[joint] > 0.15 &&
            !lineage(rig, hips).includes(joint),
        );
  return limbs[Math.floor(random() * limbs.length)];
}

/** The clip with a defect in it, and the frame on which that should be found. `salt` fixes every random choice. */
export function seedDefect(
  seed: Seed,
  amount: number,
  clip: SampledClip,
  salt: number,
): { clip: Clip; frame?: number } {
  const random = seededRandom(salt);
  const { motion, character } = clip;
  const frame = Math.round((0.3 + 0.4 * random()) * (clip.frames - 1));
  const limb = pickLimb(clip, random, seed.defect !== 'noise');
  const broken = DEFECTS[seed.defect](
    { motion, height: sizeOf(character).value, roots: rootsOf(character), limb, frame, random },
    amount,
  );
  const frames = { site: frame, first: 0, last: Math.round(broken.duration * clip.fps) };
  return { clip: broken, frame: seed.frame && frames[seed.frame] };
}
