import { slotOf } from '../face.js';
import type { Kind } from '../kind.js';
import { about } from '../take.js';
import { along, anyDirection, each, frameAt, pelvisOf, ramp } from '../tools.js';

export const KINDS: Kind[] = [
  {
    id: 'elbow-jumps',
    law: 'continuity',
    report: 'https://github.com/guillaumeblanc/ozz-animation/issues/172',
    fault: 'An IK pole goes wrong, so the elbow jumps 35 degrees round the arm while the hand stays put.',
    on: { humanoid: ['idle', 'gait'], arms: ['idle', 'gait'] },
    only: /mannequiny|lumberjack|arms/,
    due: 'warning',
    seed({ take, arms: [[top, , hand]] }) {
      each(take, (pose, share) => {
        if (share < 0.4) return;
        const held = pose.rotation(hand);
        pose.turn(top, about(pose.towards(top, hand), 35 * (1 - ramp(share, 0.5, 1))));
        pose.orient(hand, held);
      });
    },
  },
  {
    id: 'window-seams',
    law: 'continuity',
    report: 'https://github.com/YoungSeng/DiffuseStyleGesture/issues/1',
    fault: 'A take is generated in windows that are joined with no transition, so the pose jumps at each join.',
    on: { humanoid: ['walking take'], animal: ['walking take'] },
    due: 'error',
    seed({ take, hips, rest, sound: { gait = take } }) {
      const below = rest.branch(hips).slice(1);
      for (const [frame, pose] of take.poses.entries()) {
        const skipped = Math.floor(frame / (1.6 * take.fps)) * frameAt(gait, 0.25);
        pose.adopt(gait.poses[(frame + skipped) % frameAt(gait, 1)], below);
      }
    },
  },
  {
    id: 'morph-steps',
    law: 'continuity',
    report: 'https://github.com/Diffeomorphic/import_daz/issues/85',
    fault: 'A driver changes branch, so a shape goes from nothing to full weight in one frame, stays, and drops again.',
    on: { face: ['talk'] },
    due: 'warning',
    seed({ take, face }) {
      each(take, ({ locals }, _, time) => {
        const { weights } = locals[face];
        weights[slotOf('jawOpen', weights)] = time > 1 && time < 2 ? 1 : 0;
      });
    },
  },
  {
    id: 'tail-explodes',
    law: 'continuity',
    report: 'https://github.com/naelstrof/blender-jiggle-physics/issues/33',
    fault: 'A baked simulation feeds on itself, so the tail thrashes ever more wildly and grows.',
    on: { animal: ['idle', 'standing take'] },
    due: 'error',
    seed({ take, names, random }) {
      const tail = [...names.keys()].filter((node) => /tail/i.test(names[node]));
      each(take, (pose, share) => {
        for (const joint of tail) {
          pose.turn(joint, about(anyDirection(random), 50 * share ** 3));
          pose.locals[joint].scale.multiplyScalar(1 + 0.15 * share ** 3);
        }
      });
    },
  },
  {
    id: 'travel-quantised',
    law: 'continuity',
    report: 'https://github.com/guillaumeblanc/ozz-animation/issues/133',
    fault: 'Travel has been through half floats, far from the origin, so the body advances in jerks of 25 cm.',
    on: { humanoid: ['walking take'], animal: ['walking take'] },
    due: 'warning',
    seed(stage) {
      each(stage.take, (pose) => {
        const metres = pelvisOf(stage, pose).dot(stage.ahead);
        pose.move(stage.hips, along(stage.ahead, Math.round(4 * metres) / 4 - metres));
      });
    },
  },
  {
    id: 'action-aborts',
    law: 'continuity',
    report: 'https://github.com/cpypasta/cotw-mod-builder/issues/6',
    fault: 'An action starts, and at its height snaps back to the pose that it should end in.',
    on: { humanoid: ['action'], animal: ['action'], arms: ['action'] },
    due: 'error',
    seed({ take, arms, legs }) {
      const last = take.poses[frameAt(take, 1)];
      const ends = [...arms, ...legs].map((limb) => limb[2]);
      const gaps = take.poses.map((pose) =>
        Math.max(...ends.map((end) => pose.position(end).distanceTo(last.position(end)))),
      );
      const held = Array.from({ length: take.fps / 4 }, () => last.clone());
      take.poses = [...take.poses.slice(0, gaps.indexOf(Math.max(...gaps)) + 1), ...held];
    },
  },
];
