import type { Kind } from '../kind.js';
import { about } from '../take.js';
import { each, ramp, turnOf } from '../tools.js';

export const KINDS: Kind[] = [
  {
    id: 'owl-head',
    law: 'range',
    report: 'https://github.com/JCraft-EoE/jcraft-eoe/issues/174',
    fault: 'A look-at has no limit, so the head turns 170 degrees on its neck, and back.',
    on: { humanoid: ['standing take'], animal: ['standing take'] },
    due: 'error',
    seed({ take, head, rest }) {
      each(take, (pose, share) => {
        const degrees = 170 * (ramp(share, 0.1, 0.4) - ramp(share, 0.6, 0.9));
        pose.turn(head, about(pose.towards(rest.parents[head], head), degrees));
      });
    },
  },
  {
    id: 'jaw-in-skull',
    law: 'range',
    report: 'https://github.com/Alderon-Games/pathoftitans-bugs/issues/1694',
    fault: 'In one clip the lower jaw closes 85 degrees too far, and vanishes into the skull.',
    on: { animal: ['idle', 'gait', 'action', 'standing take'] },
    only: /fox/,
    due: 'warning',
    seed(stage) {
      const jaw = stage.names.indexOf('Chin');
      each(stage.take, (pose) =>
        pose.turn(jaw, about(stage.left.clone().applyQuaternion(turnOf(stage, pose, stage.head)), -85)),
      );
    },
  },
  {
    id: 'spine-twisted',
    law: 'range',
    report: 'https://github.com/PredatorCZ/HavokLib/issues/14',
    fault: 'A joint of the spine is decoded with a twist of 120 degrees, which wrings the waist under a sound chest.',
    on: { humanoid: ['action'], animal: ['action'] },
    only: /^(?!bevy|mannequiny)/,
    due: 'warning',
    seed({ take, rest, hips, arms }) {
      const holdsArms = (node: number) => arms.every(([top]) => rest.branch(node).includes(top));
      const spine = rest.branch(hips).filter(holdsArms);
      const [waist, chest] = [spine[spine.length - 2], spine[spine.length - 1]];
      each(take, (pose) => {
        const held = pose.rotation(chest);
        pose.turn(waist, about(pose.towards(waist, chest), 120));
        pose.orient(chest, held);
      });
    },
  },
  {
    id: 'fingers-backwards',
    law: 'range',
    report: 'https://github.com/ExpiredPopsicle/SnekStudio/issues/8',
    fault: 'The fingers bend towards the back of the hand, by 40 degrees at each joint.',
    on: { humanoid: ['idle'], arms: ['idle', 'gait', 'action'] },
    only: /quaternius|arms/,
    due: 'warning',
    seed({ take, names, rest, arms }) {
      for (const [side, [, , hand]] of arms.entries()) {
        const named = (pattern: RegExp) => rest.branch(hand).filter((node) => pattern.test(names[node]));
        const [[index], [ring]] = [named(/index.01/), named(/ring.01/)];
        each(take, (pose) => {
          // A turn about the line of the knuckles opens the hand.
          const knuckles = side ? pose.towards(ring, index) : pose.towards(index, ring);
          const joints = named(/index|middle|ring|pinky/);
          pose.adopt(rest, joints);
          for (const joint of joints) pose.turn(joint, about(knuckles, -40));
        });
      }
    },
  },
  {
    id: 'ankles-rolled',
    law: 'range',
    report: 'https://github.com/nkeeline/Keemap-Blender-Rig-ReTargeting-Addon/issues/7',
    fault: 'The feet take the roll of another rig’s bones, so they turn 70 degrees onto their outer edges.',
    on: { humanoid: ['gait'], animal: ['gait'] },
    only: /^(?!knight)/,
    due: 'warning',
    seed(stage) {
      each(stage.take, (pose) => {
        for (const [side, [, , foot]] of stage.legs.entries())
          pose.turn(foot, about(stage.ahead.clone().applyQuaternion(turnOf(stage, pose, foot)), side ? 70 : -70));
      });
    },
  },
];
