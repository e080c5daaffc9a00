import { Vector3 } from '../../../src/core/base/algebra.js';
import type { Kind } from '../kind.js';
import { alignSigns, negated, type Take } from '../take.js';
import { along, anyDirection, busierArm, each, frameAt } from '../tools.js';

/** Keeps every nth key, and the last. */
function thin(take: Take, nth: number): void {
  const frames = [...take.poses.keys()].filter((frame, _, all) => frame % nth === 0 || frame === all.length - 1);
  take.times = frames.map((frame) => frame / take.fps);
  take.poses = frames.map((frame) => take.poses[frame]);
}

export const KINDS: Kind[] = [
  {
    id: 'tracking-freezes',
    law: 'continuity',
    report: 'https://github.com/styly-dev/STYLY-NetSync/pull/474',
    fault: 'Tracking is lost, so an arm holds still for up to half a second and then snaps to where it should be.',
    on: { humanoid: ['action', 'walking take'], arms: ['action'] },
    due: 'warning',
    seed(stage) {
      const { poses, fps } = stage.take;
      const [top, , hand] = busierArm(stage);
      const held = Math.min(Math.round(fps / 2), frameAt(stage.take, 0.4));
      const reach = (frame: number) => poses[frame].position(hand).sub(poses[frame].position(top));
      const gap = (frame: number) => reach(frame).distanceTo(reach(frame + held));
      // Where the arm has most to miss.
      const from = [...poses.keys()].slice(2, -held - 3).reduce((a, b) => (gap(b) > gap(a) ? b : a));
      for (const pose of poses.slice(from + 1, from + held)) pose.adopt(poses[from], stage.rest.branch(top));
    },
  },
  {
    id: 'stepped-keys',
    law: 'continuity',
    report: 'https://github.com/KhronosGroup/glTF-Blender-IO/pull/417',
    fault: 'One clip is sampled on every fourth frame and written with STEP interpolation, so it plays in jerks.',
    on: { humanoid: ['gait'], animal: ['gait'], arms: ['action'] },
    due: 'warning',
    seed({ take }) {
      thin(take, Math.round((4 * take.fps) / 24));
      take.interpolation = 'STEP';
    },
  },
  {
    id: 'spline-whips',
    law: 'continuity',
    report: 'https://github.com/KhronosGroup/glTF-Blender-IO/issues/1072',
    fault: 'A cubic rotation curve changes sign between two keys, so the limb whips round on its way.',
    on: { humanoid: ['gait'], animal: ['gait'], arms: ['action'] },
    due: 'error',
    seed({ take, arms, legs }) {
      thin(take, 5);
      alignSigns(take);
      take.interpolation = 'CUBICSPLINE';
      // Where the two keys are nearly the same, the whip is over in less than a frame.
      const spans = [...arms, ...legs].flatMap((limb) =>
        limb.slice(0, 2).flatMap((joint) =>
          take.poses.slice(1).map(({ locals }, key) => {
            return { joint, key, angle: locals[joint].rotation.angleTo(take.poses[key].locals[joint].rotation) };
          }),
        ),
      );
      const { joint, key } = spans.reduce((widest, span) => (span.angle > widest.angle ? span : widest));
      for (const { locals } of take.poses.slice(key + 1)) locals[joint].rotation = negated(locals[joint].rotation);
    },
  },
  {
    id: 'garbage-keys',
    law: 'continuity',
    report: 'https://github.com/KhronosGroup/glTF-Blender-IO/issues/2610',
    fault: 'On two stray frames a limb’s joint is baked far from its parent, and drags the skin with it.',
    on: { humanoid: ['idle'], animal: ['idle'], arms: ['idle'] },
    due: 'error',
    seed({ take, arms, size, random }) {
      for (const [side, share] of [0.3, 0.7].entries())
        take.poses[frameAt(take, share)].move(arms[side][1], along(anyDirection(random), size));
    },
  },
  {
    id: 'depth-jitter',
    law: 'continuity',
    report: 'https://github.com/IDEA-Research/OSX/issues/22',
    fault: 'One camera cannot tell depth, so the whole body trembles to and fro by a fortieth of its height.',
    on: { humanoid: ['standing take'], animal: ['standing take'] },
    due: 'warning',
    seed({ take, hips, ahead, size, random }) {
      each(take, (pose) => pose.move(hips, along(ahead, 0.05 * size * (random() - 0.5))));
    },
  },
  {
    id: 'hand-to-origin',
    law: 'continuity',
    report: 'https://github.com/pmndrs/xr/issues/273',
    fault: 'While a hand is not tracked, for a third of a second, it lies at the origin.',
    on: { humanoid: ['idle'], arms: ['idle'] },
    due: 'error',
    seed({ take, arms }) {
      const from = frameAt(take, 0.4);
      for (const pose of take.poses.slice(from, from + take.fps / 3)) pose.place(arms[0][2], new Vector3());
    },
  },
];
