import { swell } from '../face.js';
import type { Kind } from '../kind.js';
import { about, UP } from '../take.js';
import { along, each, pelvisOf, ramp } from '../tools.js';

export const KINDS: Kind[] = [
  {
    id: 'camera-rocks',
    law: 'support',
    report: 'https://github.com/FORTH-ModelBasedTracker/MocapNET/issues/35',
    fault: 'The camera’s own tilting is stored on the body, which rocks 20 degrees to and fro about its hips.',
    on: { humanoid: ['standing take'], animal: ['standing take'] },
    due: 'warning',
    seed(stage) {
      each(stage.take, (pose, share) =>
        pose.turn(stage.hips, about(stage.left, 20 * Math.sin(2 * Math.PI * share)), pelvisOf(stage, pose)),
      );
    },
  },
  {
    id: 'height-wanders',
    law: 'support',
    report: 'https://github.com/zju3dv/GVHMR/issues/33',
    fault:
      'Nothing holds the estimate to the floor, so someone standing floats up a sixth of their height and sinks back.',
    on: { humanoid: ['standing take'], animal: ['standing take'] },
    due: 'warning',
    seed({ take, hips, size }) {
      each(take, (pose, share) => pose.move(hips, along(UP, (size / 6) * swell(share, 0.15, 0.85))));
    },
  },
  {
    id: 'gait-shimmies',
    law: 'support',
    report: 'https://github.com/enziop/mixamo_converter/issues/69',
    fault: 'Root motion is baked wrongly, so the whole body shakes left and right as it walks, planted feet too.',
    on: { humanoid: ['gait'], animal: ['gait'] },
    due: 'warning',
    seed({ take, hips, left, size }) {
      each(take, (pose, share) => pose.move(hips, along(left, 0.06 * size * Math.sin(4 * Math.PI * share))));
    },
  },
  {
    id: 'toes-dig',
    law: 'support',
    report: 'https://github.com/sjtu-mvasl-robotics/GBC/issues/4',
    fault: 'For a second of a retargeted walk, one foot points 50 degrees down and goes through the floor.',
    on: { humanoid: ['walking take'] },
    due: 'warning',
    seed({ take, legs, left }) {
      each(take, (pose, _, time) =>
        pose.turn(legs[0][2], about(left, 50 * (ramp(time, 1, 1.4) - ramp(time, 2.4, 2.8)))),
      );
    },
  },
  {
    id: 'corpse-rises',
    law: 'support',
    report: 'https://github.com/omf2097/openomf/issues/115',
    fault: 'After it has fallen, a corpse floats upwards for a second.',
    on: { humanoid: ['death'], animal: ['death'] },
    due: 'warning',
    seed({ take: { poses, fps }, hips, size }) {
      const last = poses[poses.length - 1];
      for (let frame = 1; frame <= fps; frame++) {
        const pose = last.clone();
        pose.move(hips, along(UP, 0.3 * size * ramp(frame, 0, fps)));
        poses.push(pose);
      }
    },
  },
  {
    id: 'hips-bounce',
    law: 'support',
    report: 'https://github.com/smix8/GodotAnimationRetargeting/issues/3',
    fault:
      'The hips move as on a rig three times the size, so the feet sink through the floor as they dip, and leave it as they rise.',
    on: { humanoid: ['action', 'crouch'], animal: ['action'] },
    only: /quaternius|knight|mannequiny|fox|horse/,
    due: 'warning',
    seed(stage) {
      const level = pelvisOf(stage, stage.rest).y;
      each(stage.take, (pose) => pose.move(stage.hips, along(UP, 2 * (pelvisOf(stage, pose).y - level))));
    },
  },
];
