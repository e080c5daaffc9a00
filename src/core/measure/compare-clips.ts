import { MATRIX } from '../motion/model.js';
import { Motion } from '../motion/motion.js';
import { matrixGap, shellsOf } from './deviation.js';
import type { SampledClip } from './sampled-clip.js';

/** Where two clips are furthest apart. The frame and node are the later clip's. */
export interface Separation {
  /** World units. */
  distance: number;
  node: number;
  frame: number;
}

export interface ClipDistance {
  joints: Separation;
  mean: number;
  /** The same at a skin's distance from the joints, which shows a head or a hand that turns where it is. */
  skin: Separation;
  morphWeight: number;
  /** Per frame, the largest distance of any joint. */
  series: Float32Array;
}

/** Compares two clips at the later one's frames and the earlier one's keys, for as long as both last. `pairs` maps their nodes. */
export function compareClips(before: SampledClip, after: SampledClip, pairs: Map<number, number>): ClipDistance {
  const end = Math.min(before.motion.clip.duration, after.motion.clip.duration) + 1e-4;
  const finer = before.fps > after.fps ? before.motion.timeline.times : [];
  const times = Float32Array.from(new Set([...after.motion.timeline.times, ...finer]))
    .sort()
    .filter((time) => time <= end);
  const [old, now] = [before, after].map(
    ({ motion }) => new Motion(motion.model, motion.clip, { ...motion.timeline, times }),
  );
  const shells = shellsOf(after.character);
  const nowhere = (): Separation => ({ distance: 0, node: pairs.values().next().value ?? 0, frame: 0 });
  const result: ClipDistance = {
    joints: nowhere(),
    mean: 0,
    skin: nowhere(),
    morphWeight: 0,
    series: new Float32Array(after.frames),
  };
  for (let at = 0; at < times.length; at++) {
    const frame = after.frameAt(times[at]);
    const [a, b] = [old.worldAt(at), now.worldAt(at)];
    for (const [from, node] of pairs) {
      const measure = (shell: number): number => {
        const gap = matrixGap(a, from, b, node, shell);
        // A NaN on one side only is as different as can be.
        return Number.isNaN(gap) ? (Number.isNaN(a[from * MATRIX]) === Number.isNaN(b[node * MATRIX]) ? 0 : 1e3) : gap;
      };
      const [distance, atSkin] = [measure(0), measure(shells[node])];
      if (distance > result.joints.distance) result.joints = { distance, node, frame };
      if (atSkin > result.skin.distance) result.skin = { distance: atSkin, node, frame };
      result.mean += distance / (times.length * pairs.size);
      result.series[frame] = Math.max(result.series[frame], distance);
    }
  }
  for (const [from, node] of pairs) {
    const weights = [[old, from] as const, [now, node] as const].map(
      ([motion, own]) =>
        (at: number) =>
          motion.weightsAt(own, at) ?? motion.model.parts.find((part) => part.node === own)?.restWeights ?? [],
    );
    for (let at = 0; at < times.length && (old.channel(from, 'weights') || now.channel(node, 'weights')); at++) {
      const [a, b] = weights.map((read) => read(at));
      for (let k = 0; k < Math.max(a.length, b.length); k++)
        result.morphWeight = Math.max(result.morphWeight, Math.abs((a[k] ?? 0) - (b[k] ?? 0)));
    }
  }
  return result;
}
