import { MotionQcError } from '../base/errors.js';
import { suggest } from '../base/json.js';
import type { Clip } from '../formats/clip.js';
import { positionAt } from '../motion/kinematics.js';
import { isGenericName, stemOf } from '../profile/clip-name.js';
import { playedAt, weightAt } from './clip-distance.js';
import type { Pairing } from './pairing.js';
import type { Version } from './version.js';

export type NamePair = readonly [before: string, after: string];

/** Poses by which a clip is known. */
const POSES = 9;
/** Two clips are one if they differ by less than this share of their own motion: rewritten, and edited too. */
const [REWRITTEN, EDITED] = [0.05, 0.35];
/** In body heights: less motion than this is none. */
const STILL = 0.002;
/** A morph at full weight counts as a joint that has moved by this many body heights. */
const MORPH_REACH = 0.1;

const wholeName = ({ name }: Clip): string => name;
export const withoutArmature = ({ name }: Pick<Clip, 'name'>): string | undefined => name.split('|').at(-1);

function clipNamed({ asset, character }: Version, name: string): Clip {
  const { clips } = character.model;
  const clip = clips.find((own) => wholeName(own) === name) ?? clips.find((own) => withoutArmature(own) === name);
  if (clip) return clip;
  throw new MotionQcError('USAGE', `${asset.path} has no clip "${name}" to pair.`, suggest(name, clips.map(wholeName)));
}

/** Poses spread over a clip: where the paired joints are, in body heights, and the paired morphs' weights. */
function posesOf(version: Version, clip: Clip, { followed, morphs, size }: Pairing, side: 0 | 1): number[][] {
  const times = Float32Array.from({ length: POSES }, (_, at) => (clip.duration * at) / (POSES - 1));
  const motion = playedAt(version.sample(clip), times);
  const nodes = followed.flatMap(({ from, to, isHolder }) => (isHolder && followed.length > 1 ? [] : [from, to][side]));
  return Array.from(times, (_, at) => [
    ...nodes.flatMap((node) => positionAt(motion.worldAt(at), node).divideScalar(size).toArray()),
    ...[...morphs].map((pair) => MORPH_REACH * weightAt(motion, pair[side], at)),
  ]);
}

/** The largest difference of any number, averaged over the poses. */
function gapOf(a: number[][], b: number[][]): number {
  const gaps = a.map((pose, at) => pose.reduce((most, own, k) => Math.max(most, Math.abs(own - b[at][k]) || 0), 0));
  return gaps.reduce((sum, gap) => sum + gap, 0) / POSES;
}

/** Every earlier clip with every later one, the most alike first. */
function byLikeness(before: Version, after: Version, old: Clip[], now: Clip[], pairing: Pairing) {
  if (old.length === 0 || now.length === 0 || pairing.followed.length + pairing.morphs.size === 0) return [];
  const later = now.map((clip) => posesOf(after, clip, pairing, 1));
  return old
    .flatMap((from) => {
      const poses = posesOf(before, from, pairing, 0);
      const held = poses.map(() => poses[0]);
      const motion = gapOf(poses, held) + STILL;
      return now.map((to, at) => {
        const stretch = Math.abs(to.duration - from.duration) / (Math.max(to.duration, from.duration) || 1);
        return { from, to, gap: gapOf(poses, later[at]) / motion + EDITED * stretch };
      });
    })
    .sort((a, b) => a.gap - b.gap);
}

/**
 * Each later clip's earlier self: as `named` says, by name, by name without its armature, by equal motion, by name
 * without what tools add to it, and then by like motion. Two lone unnamed clips are one clip.
 */
export function pairClips(
  before: Version,
  after: Version,
  pairing: Pairing,
  named: readonly NamePair[] = [],
): Map<Clip, Clip> {
  const pairs = new Map(named.map(([from, to]) => [clipNamed(after, to), clipNamed(before, from)]));
  if (pairs.size < named.length)
    throw new MotionQcError('USAGE', `A clip of ${after.asset.path} is paired twice.`, 'Give each one earlier clip.');
  const [old, now] = [before, after].map(({ character }) => character.model.clips);
  const unnamed = [before, after].some(
    ({ asset, model }) => asset.format === 'bvh' || isGenericName(model.clips[0]?.name ?? ''),
  );
  if (old.length === 1 && now.length === 1 && unnamed) return new Map([[now[0], old[0]]]);
  const free = new Set(old);
  const pair = (from: Clip | undefined, to: Clip): void => {
    if (from && !pairs.has(to) && free.delete(from)) pairs.set(to, from);
  };
  const pairBy = (nameOf: (clip: Clip) => string | undefined): void => {
    for (const clip of now) {
      const name = nameOf(clip);
      pair(name ? [...free].find((candidate) => nameOf(candidate) === name) : undefined, clip);
    }
  };
  pairBy(wholeName);
  pairBy(withoutArmature);
  const asked = new Set(pairs.values());
  const [lost, added] = [old.filter((clip) => !asked.has(clip)), now.filter((clip) => !pairs.has(clip))];
  const alike = byLikeness(before, after, lost, added, pairing);
  for (const { from, to, gap } of alike) if (gap <= REWRITTEN) pair(from, to);
  pairBy(({ name }) => stemOf(name));
  for (const { from, to, gap } of alike) if (gap <= EDITED) pair(from, to);
  return pairs;
}
