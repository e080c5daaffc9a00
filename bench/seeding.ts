import { DEFECTS } from '../fixtures/defects.js';
import { seededRandom } from '../fixtures/random.js';
import { DEGREES, type Vector3 } from '../src/core/base/algebra.js';
import type { Clip } from '../src/core/formats/clip.js';
import { displacementOf, length2 } from '../src/core/measure/displacement.js';
import type { SampledClip } from '../src/core/measure/sampled-clip.js';
import { quaternionAngle } from '../src/core/motion/interpolate.js';
import { restPosition } from '../src/core/motion/kinematics.js';
import { lineage, type Part, POSE } from '../src/core/motion/model.js';
import { nameOf } from '../src/core/profile/clip-name.js';
import { bodyOf, rootsOf } from '../src/core/rig/body.js';
import { isHumanoid, type Role } from '../src/core/rig/roles.js';
import { reachOf, sizeOf } from '../src/core/rig/size.js';
import type { Seed } from './seeds.js';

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

/** Other kinds of file: mocap with no mesh, clips whose names say nothing, a VRMA, and two more rigs. */
export const OTHERS = [
  'cmu-walk/07_01.bvh',
  '../wild/{bevy-anim-graph/character_rigged.glb,chatvrm/*.vrma}',
  'khronos-samples/{CesiumMan,Fox}/glTF-Binary/*.glb',
];

// Which clips take which defects is decided from names and plain facts, so that motionqc's own inferences cannot pick easy ones.
const OFF_FEET = /jump|swim|sit|lie|lay|driv|to_|pose/i;
const isGait = (name: string): boolean => /walk|run|jog|sprint|trot|sneak/i.test(name) && !OFF_FEET.test(name);
const isIdle = (name: string): boolean => /idle/i.test(name) && !OFF_FEET.test(name);
/** Walks whose names do not say so. */
const isUnnamedWalk = (name: string): boolean => /^(07_01|CesiumMan)$/.test(name);
const named = (test: (name: string) => boolean) => (clip: SampledClip) => test(nameOf(clip).text);
const roleAt = ({ character }: SampledClip, role: Role): Vector3 =>
  restPosition(character.model.rig, character.roles.joints.get(role) as number);

const CONDITIONS = {
  gait: named(isGait),
  idle: named(isIdle),
  grounded: named((name) => isGait(name) || isIdle(name)),
  loop: named((name) => isGait(name) || isIdle(name) || /loop/i.test(name)),
  stepping: named((name) => isGait(name) || isUnnamedWalk(name)),
  upright: named((name) => isGait(name) || isIdle(name) || isUnnamedWalk(name)),
  plain: named((name) => /^(idle|walk|run|jog|sprint)(n?ing)?(_[a-c]|_fwd)?(_loop)?$/i.test(name)),
  hasSiblings: ({ character }) => character.model.clips.length > 1,
  /** A rest rotation of nothing cannot be lost. */
  restsTurned: ({ character: { model, roles } }) =>
    Math.abs(model.rig.rest[(roles.joints.get('leftUpperLeg') as number) * POSE + 6]) < Math.SQRT1_2,
  ahead: named((name) => !/left|right|strafe/i.test(name)),
  legged: (clip) => pickLeg(clip, () => 0) !== undefined,
  humanoid: ({ character }) => isHumanoid(character.roles),
  /** Slowed thirty times, a longer clip takes minutes to judge. */
  short: ({ motion }) => motion.clip.duration < 3,
  inPlace: (clip) => length2(displacementOf(clip)) < 0.005 * sizeOf(clip.character).value,
  leavesRest: (clip) => !startsAtRest(clip),
  /** A rigid part may turn on its own axis and look no different. */
  skinned: ({ character }) => character.model.parts.length === 0 || rigidShare(character.model.parts) < 0.5,
  /** An arm that hangs at rest does not stick out. */
  restsSpread: (clip) => roleAt(clip, 'leftLowerArm').sub(roleAt(clip, 'leftUpperArm')).normalize().y > -0.82,
  /** A unit shows only in keys that hold a length. */
  keysHipHeight: ({ character, motion }) =>
    lineage(character.model.rig, bodyOf(character).hips).some(
      (node) => motion.channel(node, 'translation') && motion.path(node)[1] > 0.15 * sizeOf(character).value,
    ),
} satisfies Record<string, (clip: SampledClip) => boolean>;

export type Condition = keyof typeof CONDITIONS;

function rigidShare(parts: Part[]): number {
  const triangles = (some: Part[]): number => some.reduce((sum, part) => sum + part.triangles, 0);
  return triangles(parts.filter(({ skinning }) => !skinning)) / triangles(parts);
}

/** Where a clip already starts within 20 degrees of rest on every joint, a rest frame is no defect. */
function startsAtRest({ motion }: SampledClip): boolean {
  const turns = motion.channels.filter(({ path }) => path === 'rotation');
  return turns.every(
    ({ node, values }) => quaternionAngle(values, 0, motion.model.rig.rest, node * POSE + 3) < 20 / DEGREES,
  );
}

export const isGaitOrIdle = (clip: SampledClip): boolean => isPerformance(clip) && CONDITIONS.grounded(clip);

const isPerformance = (clip: SampledClip): boolean =>
  clip.frames >= 10 && !/pose|static|aim_|spawn/i.test(nameOf(clip).text);

export function takes(seed: Seed, clip: SampledClip): boolean {
  return isPerformance(clip) && seed.on.every((condition) => CONDITIONS[condition](clip));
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

/** The top of a leg, by name. */
function pickLeg({ character }: SampledClip, random: () => number): number {
  const { rig } = character.model;
  const isLeg = (node: number): boolean => /leg|thigh/i.test(rig.names[node]);
  const legs = bodyOf(character).joints.filter((joint) => isLeg(joint) && !lineage(rig, joint).slice(1).some(isLeg));
  return legs[Math.floor(random() * legs.length)];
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
  const isOfLeg = seed.defect === 'legStuck' || seed.defect === 'thighRolled';
  const limb = isOfLeg ? pickLeg(clip, random) : pickLimb(clip, random, seed.defect !== 'noise');
  const broken = DEFECTS[seed.defect](
    { motion, height: sizeOf(character).value, roots: rootsOf(character), limb, frame, random },
    amount,
  );
  const frames = { site: frame, first: 0, last: Math.round(broken.duration * clip.fps) };
  return { clip: broken, frame: seed.frame && frames[seed.frame] };
}
