import { highest, median } from '../base/series.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { scaleOf, sizeOf } from '../rig/size.js';

/** Metres, at the reference height, within which two stances are on one floor. */
const SAME_FLOOR = 0.04;
/** Bare joints that reach this share of the size under the origin were not built to stand on it. */
const BUILT_AROUND_MIDDLE = 0.35;

/** A height that the file may take for its floor. */
export interface Floor {
  /** World height. */
  value: number;
  evidence: string;
}

export const ORIGIN: Floor = { value: 0, evidence: 'the origin, where glTF puts the floor' };

/** The height at which most clips stand, and how many do, if at least two agree. */
export function sharedLevel(character: Character, levels: number[]): { value: number; clips: number } | undefined {
  const sorted = levels.toSorted((a, b) => a - b);
  const width = SAME_FLOOR * scaleOf(character);
  let [best, from] = [[0, 0], 0];
  for (const [to, level] of sorted.entries()) {
    while (level - sorted[from] > width) from++;
    if (to + 1 - from > best[1] - best[0]) best = [from, to + 1];
  }
  const together = sorted.slice(...best);
  return together.length >= 2 ? { value: median(together), clips: together.length } : undefined;
}

/**
 * The floors that the file's clips bear out best; `stances` are the heights at which they stand. Many models do not have
 * their origin at the soles, and many are saved in a pose, so the origin, the soles at rest and the height that the
 * clips share are put to the vote.
 */
export function likelyFloors(character: Character, stances: number[]): Floor[] {
  const { bounds, clusters } = bodyOf(character);
  const [sole, size] = [bounds.min[1], sizeOf(character).value];
  const votes = ({ value }: Floor): number =>
    stances.filter((level) => Math.abs(level - value) < SAME_FLOOR * scaleOf(character)).length;
  // Without a mesh the lowest joint is only near the sole, so a small offset says nothing.
  const showsSole = clusters.length > 0 || Math.abs(sole) > BUILT_AROUND_MIDDLE * size;
  const built = showsSole ? [ORIGIN, { value: sole, evidence: 'the lowest point of the body at rest' }] : [ORIGIN];
  const most = votes(highest(built, votes) ?? ORIGIN);
  const shared = sharedLevel(character, stances);
  const isNear = shared && built.some(({ value }) => Math.abs(value - shared.value) < size);
  if (isNear && shared.clips > 2 * most)
    return [{ value: shared.value, evidence: `the height at which ${shared.clips} of the file’s clips stand` }];
  return built.filter((floor) => votes(floor) === most);
}
