import { Quaternion, Vector3 } from '../../../src/core/base/algebra.js';
import type { Kind } from '../kind.js';
import { repeated } from '../take.js';
import { each, frameAt } from '../tools.js';

const GAIT = { law: 'use', on: { humanoid: ['gait'], animal: ['gait'] }, due: 'warning' } satisfies Partial<Kind>;

export const KINDS: Kind[] = [
  {
    ...GAIT,
    id: 'gait-reversed',
    report: 'https://github.com/REGoth-project/REGoth-bs/issues/54',
    fault: 'A gait’s keys run the wrong way in time, so the plain walk or run steps backwards.',
    seed: ({ take }) => take.poses.reverse(),
  },
  {
    ...GAIT,
    id: 'legs-stop',
    report: 'https://github.com/KhronosGroup/glTF-Blender-IO/issues/400',
    fault: 'The modifier that repeats the legs’ curves is ignored, so they stop after the first of three strides.',
    due: 'error',
    seed({ take, legs, rest }) {
      const cycle = frameAt(take, 1);
      take.poses = repeated(take, (2.5 * cycle) / take.fps).poses;
      const joints = legs.flatMap(([thigh]) => rest.branch(thigh));
      for (const pose of take.poses.slice(cycle)) pose.adopt(take.poses[0], joints);
    },
  },
  {
    id: 'last-frame-only',
    law: 'use',
    report: 'https://github.com/godotengine/godot-blender-exporter/issues/222',
    fault: 'The frames between the ends are not exported, so nothing moves until all of it happens on the last frame.',
    on: { humanoid: ['death', 'crouch'], animal: ['death'] },
    only: /^(?!mannequiny)/,
    due: 'error',
    seed({ take }) {
      take.poses = take.poses.map((pose, frame, all) => (frame === all.length - 1 ? pose : all[0].clone()));
    },
  },
  {
    ...GAIT,
    id: 'steps-crushed',
    report: 'https://github.com/fernandotonon/QtMeshEditor/pull/961',
    fault: 'A smoothing filter leaves a sixth of the motion, so the gait only sways and takes no steps.',
    seed({ take }) {
      for (const node of take.poses[0].locals.keys()) {
        const [rotation, translation] = [new Quaternion(), new Vector3()];
        for (const [frame, { locals }] of take.poses.entries()) {
          rotation.slerp(locals[node].rotation, 1 / (frame + 1));
          translation.lerp(locals[node].translation, 1 / (frame + 1));
        }
        each(take, ({ locals }) => {
          locals[node].rotation.slerp(rotation, 5 / 6).normalize();
          locals[node].translation.lerp(translation, 5 / 6);
        });
      }
    },
  },
];
