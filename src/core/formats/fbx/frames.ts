import { enforceLimit, LIMITS } from '../../base/limits.js';
import { drivingCurves, type Stack } from './layers.js';
import { type FbxScene, warn } from './scene.js';

/** Seconds on the file's clock. */
export type Span = [begin: number, end: number];

/** Samples between two keys of a take too long to bake whole. A cubic is then followed to 1e-5 of its rise. */
const THINNED_STEPS = 256;

const isWhole = (frames: number): boolean => Math.abs(frames - Math.round(frames)) < 0.01;

/** The moments at which a take is baked, in seconds from its start. */
export function bakeTimes(scene: FbxScene, name: string, [begin, end]: Span, stack: Stack): number[] {
  const { fps, models } = scene;
  const subject = `Take "${name}"`;
  enforceLimit('takeSeconds', end - begin, subject);
  const length = (end - begin) * fps;
  const last = isWhole(length) ? Math.round(length) : length;
  let frames: number[];
  if (end - begin > LIMITS.seconds.max) {
    warn(
      scene,
      'TAKE_THINNED',
      `${subject} lasts ${Math.round((end - begin) / 3600)} hours, so it is baked around and between its keys, not on every frame.`,
    );
    const keys = drivingCurves(stack).flatMap((curve) =>
      Array.from(curve.keys().times, (time) => Math.round((time - begin) * fps)),
    );
    frames = aroundKeys([0, ...keys.filter((frame) => frame > 0 && frame < last), Math.floor(last)], subject);
  } else {
    enforceLimit('frames', last, subject);
    frames = Array.from({ length: Math.ceil(last) }, (_, frame) => frame);
  }
  // A take that starts between frames is baked on the file's frames too, since its keys are there.
  if (!isWhole(begin * fps)) frames = frames.flatMap((frame) => [frame, frame + Math.ceil(begin * fps) - begin * fps]);
  enforceLimit('poses', frames.length * models.length, subject);
  const times = [...frames.filter((frame) => frame >= 0 && frame < last - 0.01), last].map((frame) => frame / fps);
  return times.filter((time, at) => at === 0 || Math.fround(time) > Math.fround(times[at - 1]));
}

function aroundKeys(keyFrames: number[], subject: string): number[] {
  const keys = [...new Set(keyFrames)].sort((a, b) => a - b);
  enforceLimit('frames', keys.length * THINNED_STEPS, subject);
  const frames = keys.flatMap((key, at) => {
    const step = ((keys[at + 1] ?? key) - key) / THINNED_STEPS;
    return [key - 1, key + 1, ...Array.from({ length: THINNED_STEPS }, (_, k) => key + Math.round(k * step))];
  });
  return [...new Set(frames)].sort((a, b) => a - b);
}
