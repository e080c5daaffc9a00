import type { Kind } from '../kind.js';
import type { Stage } from '../stage.js';
import { about, UP } from '../take.js';
import { along, anyDirection, each } from '../tools.js';

const named = ({ names }: Stage, pattern: RegExp): number[] =>
  [...names.keys()].filter((at) => pattern.test(names[at]));

/** These rigs come from Blender, so each finger runs along its own Y. */
const FINGERS = {
  on: { humanoid: ['idle'], arms: ['idle', 'action'] },
  only: /quaternius|mannequiny|arms/,
  due: 'warning',
} satisfies Partial<Kind>;

export const KINDS: Kind[] = [
  {
    ...FINGERS,
    id: 'fingers-sideways',
    law: 'range',
    report: 'https://github.com/nanoskript/vrm-rigify/issues/2',
    fault: 'The fingers’ roll is a quarter turn out, so they curl sideways and not into the palm.',
    seed(stage) {
      each(stage.take, ({ locals }) => {
        for (const joint of named(stage, /index|middle|ring|pinky/)) {
          const straight = stage.rest.locals[joint].rotation;
          const curl = straight.clone().invert().multiply(locals[joint].rotation);
          locals[joint].rotation = straight.clone().multiply(about(UP, 90)).multiply(curl).multiply(about(UP, -90));
        }
      });
    },
  },
  {
    ...FINGERS,
    id: 'thumb-twisted',
    law: 'range',
    report: 'https://github.com/Malcolmnixon/GodotXRVmcTracker/issues/15',
    fault: 'The thumbs are twisted 150 degrees at their roots, and bend away from the hand.',
    only: /quaternius|arms/,
    seed(stage) {
      each(stage.take, ({ locals }) => {
        for (const joint of named(stage, /thumb.01/)) locals[joint].rotation.multiply(about(UP, 150));
      });
    },
  },
  {
    id: 'neck-stretched',
    law: 'range',
    report: 'https://github.com/Megasteakman/MegaMocapVR/issues/22',
    fault: 'A calibration puts the head too high and too far forwards, and the neck stretches after it.',
    on: { humanoid: ['idle'] },
    due: 'warning',
    seed({ take, head, ahead, size }) {
      each(take, (pose) => pose.move(head, along(UP, 0.08 * size).add(along(ahead, 0.06 * size))));
    },
  },
  {
    ...FINGERS,
    id: 'hands-swapped',
    law: 'range',
    report: 'https://github.com/cgtinker/BlendArMocap/issues/18',
    fault: 'Each hand gets the other’s rotations, unmirrored, so wrists and fingers turn the wrong way.',
    seed({ take, arms, rest, names, subject: { sides } }) {
      const pairs = rest.branch(arms[0][2]).map((node) => [node, names.indexOf(names[node].slice(0, -1) + sides[1])]);
      const [parentOf, ownOf] = [
        (node: number) => rest.rotation(rest.parents[node]),
        (node: number) => rest.rotation(node),
      ];
      each(take, ({ locals }) => {
        for (const pair of pairs) {
          // Each joint's turn is about the world's axes at rest.
          const turns = pair.map((node) =>
            parentOf(node).multiply(locals[node].rotation).multiply(ownOf(node).invert()),
          );
          for (const [side, node] of pair.entries())
            locals[node].rotation = parentOf(node)
              .invert()
              .multiply(turns[1 - side])
              .multiply(ownOf(node));
        }
      });
    },
  },
  {
    id: 'spaghetti-legs',
    law: 'range',
    report: 'https://github.com/Alderon-Games/pathoftitans-bugs/issues/6817',
    fault: 'Every joint of an animal’s legs waves 45 degrees about an axis of its own.',
    on: { animal: ['idle', 'gait'] },
    due: 'error',
    seed({ take, arms, legs, random }) {
      const cycles = Math.max(1, Math.round((1.5 * take.poses.length) / take.fps));
      for (const joint of [...arms, ...legs].flatMap((limb) => limb.slice(0, 3))) {
        const [axis, phase] = [anyDirection(random), random()];
        each(take, ({ locals }, share) =>
          locals[joint].rotation.multiply(about(axis, 45 * Math.sin(2 * Math.PI * (cycles * share + phase)))),
        );
      }
    },
  },
  {
    id: 'knees-outward',
    law: 'range',
    report: 'https://github.com/SAM-tak/BlenderGameRig/issues/2',
    fault: 'The legs’ IK poles point to the sides, so the knees bend outwards while the feet point ahead.',
    only: /^(?!knight)/,
    on: { humanoid: ['gait'], animal: ['gait'] },
    due: 'warning',
    seed({ take, legs }) {
      each(take, (pose) => {
        for (const [side, [thigh, , foot]] of legs.entries()) {
          const held = pose.rotation(foot);
          pose.turn(thigh, about(pose.towards(foot, thigh), side ? -90 : 90));
          pose.orient(foot, held);
        }
      });
    },
  },
];
