import { Quaternion } from '../../../src/core/base/algebra.js';
import type { Kind } from '../kind.js';
import { reach } from '../reach.js';
import { about, UP } from '../take.js';
import { along, each, frameAt, pelvisOf, ramp, turnOf } from '../tools.js';

const DEATHS = { humanoid: ['death'], animal: ['death'] } satisfies Kind['on'];

export const KINDS: Kind[] = [
  {
    id: 'corpse-slides',
    law: 'support',
    report: 'https://github.com/TombEngine/TombEngine/issues/712',
    fault: 'After it has fallen, a corpse slides on along the floor, by half its height in two seconds.',
    on: DEATHS,
    due: 'warning',
    seed({ take, hips, ahead, size }) {
      const last = take.poses[frameAt(take, 1)];
      for (let frame = 1; frame <= 2 * take.fps; frame++) {
        const pose = last.clone();
        pose.move(hips, along(ahead, (-0.25 * size * frame) / take.fps));
        take.poses.push(pose);
      }
    },
  },
  {
    id: 'corpse-pitched',
    law: 'support',
    report: 'https://github.com/jdolan/quetoo/issues/497',
    fault: 'A corpse keeps 30 degrees of its aim’s pitch, so one end is in the air and the other under the floor.',
    on: DEATHS,
    due: 'error',
    seed(stage) {
      const { take, hips, head } = stage;
      const last = take.poses[frameAt(take, 1)];
      const across = last.position(head).sub(pelvisOf(stage, last)).cross(UP);
      each(take, (pose, share) => pose.turn(hips, about(across, 30 * ramp(share, 0, 0.6)), pelvisOf(stage, pose)));
    },
  },
  {
    id: 'muzzle-underground',
    law: 'support',
    report: 'https://github.com/Alderon-Games/pathoftitans-bugs/issues/2229',
    fault: 'An animal lowers its head too far, and half of its face goes through the floor.',
    on: { animal: ['idle', 'gait', 'standing take', 'walking take'] },
    // The horse's neck is too short to reach.
    only: /fox/,
    due: 'warning',
    seed({ take, names, rest, hips, head, arms, legs, left, ahead, size }) {
      const nose = names.indexOf('Head.tip');
      const neck = [rest.parents[rest.parents[head]], rest.parents[head], head, nose];
      const down = along(ahead, 0.35).sub(UP).normalize();
      each(take, (pose, share) => {
        const amount = ramp(share, 0, 0.4) - ramp(share, 0.6, 1);
        const limbs = [...arms, ...legs];
        const planted = limbs.map((limb) => pose.position(limb[2]));
        const held = limbs.map((limb) => pose.rotation(limb[2]));
        pose.turn(hips, about(left, 13 * amount));
        pose.move(hips, along(UP, -0.04 * size * amount));
        for (const [at, limb] of limbs.entries()) {
          reach(pose, limb, planted[at]);
          pose.orient(limb[2], held[at]);
        }
        const aims = neck.slice(1).map((end, at) => pose.towards(neck[at], end).lerp(down, amount).normalize());
        for (const [at, aim] of aims.entries())
          pose.turn(neck[at], new Quaternion().setFromUnitVectors(pose.towards(neck[at], neck[at + 1]), aim));
      });
    },
  },
  {
    id: 'on-heels',
    law: 'support',
    report: 'https://github.com/amazon-far/holosoma/issues/11',
    fault: 'A retarget fits positions alone, so the soles point 30 degrees up and never lie on the floor.',
    on: { humanoid: ['idle', 'walking take'] },
    only: /idle|quaternius|lumberjack/,
    due: 'warning',
    seed(stage) {
      each(stage.take, (pose) => {
        for (const [, , foot] of stage.legs)
          pose.turn(foot, about(stage.left.clone().applyQuaternion(turnOf(stage, pose, foot)), -30));
      });
    },
  },
  {
    id: 'legs-trail',
    law: 'support',
    report: 'https://github.com/rongakowang/MMDMC/issues/1',
    fault: 'Foot IK is left on with no keys, so the legs point back at the start while the body travels on.',
    on: { humanoid: ['walking take'], animal: ['walking take'] },
    due: 'error',
    seed({ take, legs, rest }) {
      const first = take.poses[0].clone();
      each(take, (pose) => {
        for (const leg of legs) {
          pose.adopt(first, rest.branch(leg[0]));
          const held = pose.locals[leg[2]].rotation.clone();
          reach(pose, leg, first.position(leg[2]));
          pose.locals[leg[2]].rotation = held;
        }
      });
    },
  },
];
