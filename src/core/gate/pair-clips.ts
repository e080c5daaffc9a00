import { MotionQcError } from '../base/errors.js';
import { suggest } from '../base/json.js';
import type { Clip } from '../formats/clip.js';
import { isGenericName } from '../profile/clip-name.js';
import type { OpenFile } from './open.js';

export type NamePair = readonly [before: string, after: string];

const wholeName = ({ name }: Clip): string => name;
const withoutArmature = ({ name }: Clip): string | undefined => name.split('|').at(-1);

function clipNamed({ asset, character }: OpenFile, name: string): Clip {
  const { clips } = character.model;
  const clip = clips.find((own) => wholeName(own) === name) ?? clips.find((own) => withoutArmature(own) === name);
  if (clip) return clip;
  throw new MotionQcError('USAGE', `${asset.path} has no clip "${name}" to pair.`, suggest(name, clips.map(wholeName)));
}

/**
 * Each later clip's earlier self: as `named` says, then by name, then by name without its armature. Two lone unnamed
 * clips are one clip.
 */
export function pairClips(before: OpenFile, after: OpenFile, named: readonly NamePair[] = []): Map<Clip, Clip> {
  const pairs = new Map(named.map(([from, to]) => [clipNamed(after, to), clipNamed(before, from)]));
  if (pairs.size < named.length)
    throw new MotionQcError('USAGE', `A clip of ${after.asset.path} is paired twice.`, 'Give each one earlier clip.');
  const [old, now] = [before, after].map(({ character }) => character.model.clips);
  const unnamed = [before, after].some(
    ({ asset, model }) => asset.format === 'bvh' || isGenericName(model.clips[0]?.name ?? ''),
  );
  if (old.length === 1 && now.length === 1 && unnamed) return new Map([[now[0], old[0]]]);
  const free = new Set(old);
  for (const nameOf of [wholeName, withoutArmature]) {
    for (const clip of now) {
      const partner = pairs.has(clip) ? undefined : [...free].find((candidate) => nameOf(candidate) === nameOf(clip));
      if (partner && free.delete(partner)) pairs.set(clip, partner);
    }
  }
  return pairs;
}
