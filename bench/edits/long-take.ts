import { readFileSync } from 'node:fs';
import { seededRandom } from '../../fixtures/random.js';

/**
 * A BVH take played over and over until it lasts `seconds`. Each pass goes on from where the last one ended, at a pace
 * of its own, so that no two strides are alike. The first frame, a T-pose in CMU's files, is left out. With `cycle`, only
 * those frames are played, and the gap between their ends is spread over them, so that the take has no cuts.
 */
export function longTake(path: string, seconds: number, cycle?: [from: number, to: number]): string {
  const [hierarchy, motion] = readFileSync(path, 'utf8').split('MOTION');
  const [, frameTime, , ...lines] = motion.trim().split(/[\r\n]+/);
  const all = lines.map((line) => line.trim().split(/\s+/).map(Number));
  const [from, to] = cycle ?? [0, all.length - 1];
  const gapIn = (k: number): number => (cycle && k !== 0 && k !== 2 ? all[to][k] - all[from][k] : 0);
  const rows = all.slice(from, to + 1).map((row, at) => row.map((value, k) => value - (gapIn(k) * at) / (to - from)));
  const frames = Math.round(seconds / Number(frameTime.split(':')[1]));
  const random = seededRandom(1);
  const written: string[] = [];
  for (let pass = 0, at = 0; written.length < frames; pass++) {
    const pace = 0.9 + 0.2 * random();
    for (at = cycle ? at % (to - from) : 0; at < rows.length - 1 && written.length < frames; at += pace) {
      const [before, after] = rows.slice(Math.floor(at), Math.floor(at) + 2);
      const values = before.map((value, k) => value + (after[k] - value) * (at % 1));
      for (const k of [0, 2]) values[k] += pass * (rows[rows.length - 1][k] - rows[0][k]);
      written.push(values.map((value) => value.toFixed(4)).join(' '));
    }
  }
  return `${hierarchy}MOTION\nFrames: ${frames}\n${frameTime}\n${written.join('\n')}\n`;
}
