import type { Kind } from '../kind.js';
import { about, UP, writeTake } from '../take.js';
import { along, anyDirection, each, frameAt, pelvisOf } from '../tools.js';

export const KINDS: Kind[] = [
  {
    id: 'body-flips',
    law: 'continuity',
    report: 'https://github.com/microsoft/Azure-Kinect-Sensor-SDK/issues/575',
    fault: 'A tracker takes the front for the back, so twice the whole body faces about for half a second.',
    on: { humanoid: ['standing take'], animal: ['standing take'] },
    due: 'error',
    seed(stage) {
      each(stage.take, (pose, _, time) => {
        if ([1, 2.7].some((from) => time >= from && time < from + 0.5))
          pose.turn(stage.hips, about(UP, 180), pelvisOf(stage, pose));
      });
    },
  },
  {
    id: 'tangents-are-values',
    law: 'continuity',
    report: 'https://github.com/KhronosGroup/glTF-Blender-IO/issues/361',
    fault: 'Cubic scale curves have their values for tangents, so the body swells and shrinks between keys.',
    on: { humanoid: ['idle'], animal: ['idle'], arms: ['idle'] },
    only: /^(?!bevy)/,
    due: 'warning',
    seed({ document, take, takes, stored }) {
      // A take cannot hold tangents, so it is written here, ahead of its siblings.
      takes.shift();
      writeTake(document, take, stored);
      const root = document.getRoot();
      const [animation] = root.listAnimations();
      const seconds = frameAt(take, 1) / take.fps;
      const spans = Math.round(seconds / 0.4);
      const times = Float32Array.from({ length: spans + 1 }, (_, key) => (key * seconds) / spans);
      const input = document.createAccessor().setArray(times);
      for (const channel of animation.listChannels())
        if (channel.getTargetPath() === 'scale') for (const part of [channel.getSampler(), channel]) part?.dispose();
      for (const joint of new Set(root.listSkins().flatMap((skin) => skin.listJoints()))) {
        const scale = take.poses[0].locals[root.listNodes().indexOf(joint)].scale.toArray();
        const values = Float32Array.from({ length: 9 * times.length }, (_, at) => scale[at % 3]);
        const sampler = document.createAnimationSampler().setInterpolation('CUBICSPLINE').setInput(input);
        sampler.setOutput(document.createAccessor().setType('VEC3').setArray(values));
        const channel = document.createAnimationChannel().setTargetNode(joint).setTargetPath('scale');
        animation.addSampler(sampler).addChannel(channel.setSampler(sampler));
      }
    },
  },
  {
    id: 'path-surges',
    law: 'continuity',
    report: 'https://github.com/EpicGames/BlenderTools/issues/473',
    fault:
      'The path’s keys are rescaled and their handles are not, so between keys the body swings towards the origin.',
    on: { humanoid: ['walking take'], animal: ['walking take'] },
    due: 'error',
    seed({ take, hips }) {
      const start = take.poses[0].position(hips);
      each(take, (pose, share) => {
        // Three Bézier spans, whose handles lie at the origin.
        const within = (3 * share) % 1;
        pose.move(hips, along(pose.position(hips).sub(start).setY(0), -3 * within * (1 - within)));
      });
    },
  },
  {
    id: 'tail-twitches',
    law: 'continuity',
    report: 'https://github.com/Alderon-Games/pathoftitans-bugs/issues/70',
    fault: 'Every few frames the end of the tail jerks 30 degrees to one side, and back.',
    on: { animal: ['idle', 'standing take'] },
    due: 'warning',
    seed({ take, names, left, random }) {
      const [joint, next] = [/^(Tail_Mid\.001|tail_3)$/, /^(Tail_End|tail_4)$/].map((name) =>
        names.findIndex((own) => name.test(own)),
      );
      for (let frame = 4; frame < frameAt(take, 1) - 2; frame += 5 + Math.floor(6 * random())) {
        const degrees = random() < 0.5 ? 30 : -30;
        for (const pose of take.poses.slice(frame, frame + 2))
          pose.turn(joint, about(pose.towards(joint, next).cross(left), degrees));
      }
    },
  },
  {
    id: 'weapon-shakes',
    law: 'continuity',
    report: 'https://github.com/vittorioromeo/HL2VRU/issues/15',
    fault: 'A simulation of its weight does not settle, so the weapon shakes by 6 degrees in a steady hand.',
    on: { humanoid: ['idle', 'gait'], arms: ['idle', 'gait', 'action'] },
    only: /knight|arms/,
    due: 'warning',
    seed({ take, prop, random }) {
      for (const pose of take.poses.slice(1, -1)) pose.turn(prop, about(anyDirection(random), 6));
    },
  },
];
