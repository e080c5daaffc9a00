import { Euler, Quaternion } from '../../../src/core/base/algebra.js';
import type { Kind } from '../kind.js';
import { about, UP } from '../take.js';
import { each, frameAt, ramp, turnOf } from '../tools.js';

export const KINDS: Kind[] = [
  {
    id: 'wrist-folded',
    law: 'range',
    report: 'https://github.com/geopavlakos/hamer/issues/84',
    fault: 'A hand’s rotation is taken in the wrong space, so the wrist folds by 130 degrees.',
    on: { humanoid: ['idle'], arms: ['idle', 'action'] },
    due: 'warning',
    seed(stage) {
      const [, elbow, hand] = stage.arms[0];
      const axis = stage.rest.towards(elbow, hand).cross(UP);
      each(stage.take, (pose) => {
        const forearm = turnOf(stage, pose, stage.rest.parents[hand]);
        pose.orient(hand, forearm.multiply(about(axis, 130)).multiply(stage.rest.rotation(hand)));
      });
    },
  },
  {
    id: 'toes-flipped',
    law: 'range',
    report: 'https://github.com/readyplayerme/UnrealExamples/pull/26',
    fault: 'A retarget chain ends on the wrong joint, so the toes fold up and back over the foot.',
    on: { humanoid: ['gait'], animal: ['gait'] },
    due: 'warning',
    seed(stage) {
      each(stage.take, (pose) => {
        for (const [, , foot, toes] of stage.legs)
          pose.turn(toes, about(stage.left.clone().applyQuaternion(turnOf(stage, pose, foot)), -140));
      });
    },
  },
  {
    id: 'euler-order',
    law: 'range',
    report: 'https://github.com/assimp/assimp/pull/3233',
    fault: 'Angles that were written in the order ZYX are applied as XYZ, so every large turn goes astray.',
    on: { humanoid: ['action', 'crouch'], arms: ['action'] },
    only: /^(?!knight-crouch)/,
    due: 'warning',
    seed({ take, rest }) {
      each(take, ({ locals }) => {
        for (const [node, local] of locals.entries()) {
          // As in a BVH, a joint's angles are about the world's axes at rest.
          const [parent, own] = [rest.rotation(rest.parents[node]), rest.rotation(node)];
          const turn = parent.clone().multiply(local.rotation).multiply(own.clone().invert());
          const { x, y, z } = new Euler().setFromQuaternion(turn, 'ZYX');
          local.rotation = parent
            .invert()
            .multiply(new Quaternion().setFromEuler(new Euler(x, y, z)))
            .multiply(own);
        }
      });
    },
  },
  {
    id: 'legs-splay',
    law: 'range',
    report: 'https://github.com/NVlabs/ProtoMotions/issues/224',
    fault: 'A solver has not settled at the two ends of a take, where the legs open 35 degrees outwards.',
    on: { humanoid: ['walking take'], animal: ['walking take'] },
    due: 'warning',
    seed({ take, legs, ahead }) {
      each(take, (pose, share) => {
        const degrees = 35 * (1 - ramp(share, 0.05, 0.25) + ramp(share, 0.75, 0.95));
        for (const [side, [thigh]] of legs.entries()) pose.turn(thigh, about(ahead, side ? -degrees : degrees));
      });
    },
  },
  {
    id: 'joint-collapsed',
    law: 'range',
    report: 'https://github.com/KospY/BasSDK/issues/60',
    fault:
      'In one clip a joint’s translation is keyed as zero, so a hand or a foreleg is pulled back to the joint above.',
    on: { humanoid: ['idle'], animal: ['idle'], arms: ['idle'] },
    due: 'error',
    seed({ take, subject, arms }) {
      each(take, ({ locals }) => locals[arms[0][subject.body === 'animal' ? 1 : 2]].translation.set(0, 0, 0));
    },
  },
  {
    id: 'pose-added',
    law: 'range',
    report: 'https://github.com/BabylonJS/BlenderExporter/pull/25',
    fault: 'Another action is left on top of the stack, so its pose is added to every frame of the clip.',
    on: { humanoid: ['idle'], animal: ['gait'], arms: ['idle'] },
    only: /^(?!bevy)/,
    due: 'warning',
    seed({ take, rest, sound: { action = take } }) {
      const added = action.poses[frameAt(action, 0.4)];
      each(take, ({ locals }) => {
        for (const [node, { rotation }] of locals.entries())
          rotation
            .multiply(rest.locals[node].rotation.clone().invert())
            .multiply(added.locals[node].rotation)
            .normalize();
      });
    },
  },
];
