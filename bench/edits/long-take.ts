import { readFileSync } from 'node:fs';
import { seededRandom } from '../../fixtures/random.js';

/**
 * A BVH take played over and over until it lasts `seconds`. Each pass goes on from where the last one ended, at a pace
 * of its own, so that no two strides are alike. The first frame, a T-pose in CMU's files, is left out.
 */
export function longTake(path: string, seconds: number): string {
  const [hierarchy, motion] = readFileSync(path, 'utf8').split('MOTION');
  const [, frameTime, , ...lines] = motion.trim().split(/[\r\n]+/);
  const rows = lines.map((line) => line.trim().split(/\s+/).map(Number));
  const frames = Math.round(seconds / Number(frameTime.split(':')[1]));
  const random = seededRandom(1);
  const written: string[] = [];
  for (let pass = 0; written.length < frames; pass++) {
    const pace = 0.9 + 0.2 * random();
    for (let at = 0; at < rows.length - 1 && written.length < frames; at += pace) {
      const [before, after] = rows.slice(Math.floor(at), Math.floor(at) + 2);
      const values = before.map((value, k) => value + (after[k] - value) * (at % 1));
      for (const k of [0, 2]) values[k] += pass * (rows[rows.length - 1][k] - rows[0][k]);
      written.push(values.map((value) => value.toFixed(4)).join(' '));
    }
  }
  return `${hierarchy}MOTION\nFrames: ${frames}\n${frameTime}\n${written.join('\n')}\n`;
}
