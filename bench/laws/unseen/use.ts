import type { Kind } from '../kind.js';
import { each, frameAt, retimeLimb } from '../tools.js';

export const KINDS: Kind[] = [
  {
    id: 'loop-padded',
    law: 'use',
    report: 'https://github.com/facebookincubator/FBX2glTF/issues/181',
    fault: 'A gait is given the length of a longer clip, so after each cycle it stands still for as long again.',
    on: { humanoid: ['gait'], animal: ['gait'] },
    due: 'warning',
    seed({ take }) {
      const last = take.poses[frameAt(take, 1)];
      take.poses.push(...take.poses.map(() => last.clone()));
    },
  },
  {
    id: 'knee-stiff',
    law: 'use',
    report: 'https://github.com/cavecomputing/SWEM-Beta/issues/219',
    fault: 'One knee has lost its keys, so that leg swings as stiff as a board while its ankle still moves.',
    on: { humanoid: ['gait'], animal: ['gait'] },
    due: 'warning',
    seed({ take, subject, rest, arms, legs }) {
      const [, [, knee, foot]] = subject.body === 'animal' ? arms : legs;
      const shin = rest.branch(knee).filter((node) => !rest.branch(foot).includes(node));
      each(take, (pose) => pose.adopt(rest, shin));
    },
  },
  {
    id: 'arms-with-legs',
    law: 'use',
    report: 'https://github.com/IthanMendoza/Fresh-Moves/issues/34',
    fault: 'The arms are half a cycle out, so each swings forwards with the leg on its own side.',
    on: { humanoid: ['gait'] },
    due: 'warning',
    seed(stage) {
      for (const [top] of stage.arms) retimeLimb(stage, top, (frame) => frame + frameAt(stage.take, 0.5));
    },
  },
  {
    id: 'corpse-walks',
    law: 'use',
    report: 'https://github.com/RE-SS3D/SS3D/issues/1351',
    fault: 'The gait is left playing under a death, so the limbs of the corpse go on walking.',
    on: { humanoid: ['death'], animal: ['death'] },
    due: 'warning',
    seed({ take, rest, arms, legs, sound: { gait = take } }) {
      const last = take.poses[frameAt(take, 1)];
      take.poses.push(...Array.from({ length: take.fps }, () => last.clone()));
      const limbs = [...arms, ...legs].flatMap(([top]) => rest.branch(top));
      each(take, (pose, _, time) => pose.adopt(gait.poses[Math.round(time * gait.fps) % frameAt(gait, 1)], limbs));
    },
  },
  {
    id: 'first-key-held',
    law: 'use',
    report: 'https://github.com/aerisarn/ck-cmd/issues/2',
    fault: 'A clip that was split from a timeline is read at the wrong times, so every key has the value of its first.',
    on: { humanoid: ['action'], animal: ['action'], arms: ['action'] },
    only: /^(?!bevy)/,
    due: 'warning',
    seed({ take }) {
      take.poses = take.poses.map(() => take.poses[0].clone());
    },
  },
];
