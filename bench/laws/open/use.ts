import type { Kind } from '../kind.js';
import { each, frameAt, retimeLimb } from '../tools.js';

export const KINDS: Kind[] = [
  {
    id: 'names-swapped',
    law: 'use',
    report: 'https://github.com/TheDevAtlas/Skylanders-Models/issues/2',
    fault: 'Names and clips are listed in different orders, so the walk stands still and the idle walks.',
    on: { humanoid: ['gait'], animal: ['gait'] },
    only: /quaternius|knight|mannequiny|fox|horse/,
    due: 'warning',
    wholeFile: true,
    seed({ takes: [gait, idle] }) {
      [gait.name, idle.name] = [idle.name, gait.name];
    },
  },
  {
    id: 'pose-leaks',
    law: 'use',
    report: 'https://github.com/EpicGames/BlenderTools/issues/131',
    fault: 'An idle does not key the legs, which stay as the gait before it left them: in the middle of a step.',
    on: { humanoid: ['idle'], animal: ['idle'] },
    only: /quaternius|knight|mannequiny|fox|horse/,
    due: 'warning',
    seed({ take, legs, rest, sound: { gait = take } }) {
      const [, , foot] = legs[0];
      const lifted = gait.poses.reduce((most, pose) => (pose.position(foot).y > most.position(foot).y ? pose : most));
      each(take, (pose) =>
        pose.adopt(
          lifted,
          legs.flatMap(([thigh]) => rest.branch(thigh)),
        ),
      );
    },
  },
  {
    id: 'cadences-differ',
    law: 'use',
    report: 'https://github.com/KhronosGroup/OpenCOLLADA/issues/35',
    fault: 'An animal’s hind legs step twice as fast as its forelegs.',
    on: { animal: ['gait'] },
    due: 'warning',
    seed(stage) {
      for (const [thigh] of stage.legs) retimeLimb(stage, stage.rest.parents[thigh], (frame) => 2 * frame);
    },
  },
  {
    id: 'legs-in-phase',
    law: 'use',
    report: 'https://github.com/Igrium/mc-world-export/issues/4',
    fault: 'One leg’s swing is reversed, so both legs go forwards together.',
    on: { humanoid: ['gait'] },
    due: 'warning',
    seed(stage) {
      retimeLimb(stage, stage.legs[1][0], (frame) => frame + frameAt(stage.take, 0.5));
    },
  },
];
