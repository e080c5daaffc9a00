import type { Kind } from '../kind.js';
import { reach } from '../reach.js';
import type { Stage } from '../stage.js';
import { about, UP } from '../take.js';
import { along, each, pelvisOf } from '../tools.js';

/** Keeps the pelvis at the height that it has in the idle. */
function pinHips(stage: Stage): void {
  const level = pelvisOf(stage, stage.sound.idle?.poses[0] ?? stage.rest).y;
  each(stage.take, (pose) => pose.move(stage.hips, along(UP, level - pelvisOf(stage, pose).y)));
}

export const KINDS: Kind[] = [
  {
    id: 'corpse-hovers',
    law: 'support',
    report: 'https://github.com/PlayHyperia/hyperforge/issues/244',
    fault: 'A death has lost the fall of its hips, so the corpse lies in the air at hip level.',
    on: { humanoid: ['death'], animal: ['death'] },
    due: 'error',
    seed: pinHips,
  },
  {
    id: 'crouch-in-air',
    law: 'support',
    report: 'https://github.com/facebookresearch/VideoPose3D/issues/75',
    fault: 'Poses are estimated about the waist, so in a crouch the feet come up and the hips stay.',
    on: { humanoid: ['crouch'] },
    due: 'warning',
    seed: pinHips,
  },
  {
    id: 'stride-mismatch',
    law: 'support',
    report: 'https://github.com/zju3dv/GVHMR/issues/21',
    fault: 'The path is that of someone with longer legs, so the body travels half as far again as its steps.',
    // The fox's feet slide in its untouched take too.
    only: /^(?!fox)/,
    on: { humanoid: ['walking take'], animal: ['walking take'] },
    due: 'warning',
    seed({ take, hips }) {
      const path = take.poses[take.poses.length - 1].position(hips).sub(take.poses[0].position(hips));
      each(take, (pose, share) => pose.move(hips, along(path, share / 2)));
    },
  },
  {
    id: 'forefeet-drag',
    law: 'support',
    report: 'https://github.com/Alderon-Games/pathoftitans-bugs/issues/6609',
    fault: 'An animal does not pick up its forefeet, which slide from back to front along the floor.',
    on: { animal: ['gait', 'walking take'] },
    only: /horse|fox-gait/,
    due: 'warning',
    seed({ take, arms, rest, sound: { idle = take } }) {
      const [standing] = idle.poses;
      each(take, (pose) => {
        for (const leg of arms) {
          const [, knee, foot] = leg;
          const goal = pose.position(foot).setY(standing.position(foot).y);
          pose.adopt(standing, rest.branch(knee));
          reach(pose, leg, goal);
          pose.orient(foot, standing.rotation(foot));
        }
      });
    },
  },
  {
    id: 'feet-swivel',
    law: 'support',
    report: 'https://github.com/oculus-samples/Unity-Movement/issues/37',
    fault: 'The hips of someone standing turn 35 degrees each way, and sweep the planted feet round with them.',
    on: { humanoid: ['standing take'] },
    due: 'warning',
    seed(stage) {
      each(stage.take, (pose, share) =>
        pose.turn(stage.hips, about(UP, 35 * Math.sin(4 * Math.PI * share)), pelvisOf(stage, pose)),
      );
    },
  },
  {
    id: 'leg-dropped',
    law: 'support',
    report: 'https://github.com/capnkirok/animania/issues/230',
    fault: 'One leg is attached too low, so its foot is under the floor that the others stand on.',
    on: { humanoid: ['idle'], animal: ['idle', 'gait'] },
    due: 'warning',
    seed({ take, subject, arms, legs, size }) {
      const [[top]] = subject.body === 'animal' ? arms : legs;
      each(take, (pose) => pose.move(top, along(UP, -0.06 * size)));
    },
  },
];
