import { words } from '../rig/names.js';
import type { StoredClip } from './open-set.js';

const ID = /^c\d+-[\da-f]{16}(?=(-\d+)?$)/;

export function isClipId(text: string): boolean {
  return ID.test(text);
}

/** The clips that a name or id stands for. Copies of one clip count once, and a clip's own name outranks its label. */
export function findClips(wanted: string, among: StoredClip[]): StoredClip[] {
  const id = ID.exec(wanted)?.[0];
  const named = among.filter(({ keys }) => keys.name === wanted);
  const found = named.length > 0 ? named : among.filter((clip) => (id ? clip.id() === id : clip.label === wanted));
  return found.length > 1
    ? found.filter((clip, at) => found.findIndex((other) => other.id() === clip.id()) === at)
    : found;
}

/**
 * The clip that has plainly taken the place of an id that is gone. Of the `unused` clips, it is the only one that is
 * named like `name`, or else the only one at all.
 */
export function successorOf<Clip extends Pick<StoredClip, 'label'>>(name: string, unused: Clip[]): Clip | undefined {
  const wanted = words(name);
  const isSame = ({ label }: Clip): boolean => words(label).join() === wanted.join();
  const isAlike = ({ label }: Clip): boolean =>
    wanted.length > 0 && wanted.every((word) => words(label).some((own) => own.startsWith(word)));
  const candidates = [unused.filter(isSame), unused.filter(isAlike), unused].find(({ length }) => length > 0);
  return candidates?.length === 1 ? candidates[0] : undefined;
}
