import { MotionQcError } from '../base/errors.js';
import { matchesName } from '../base/globs.js';
import { lazy } from '../base/lazy.js';
import { nameHint } from '../build/recipe-fault.js';
import type { Clip } from '../formats/clip.js';
import type { OpenFile } from '../gate/open.js';
import { trackMoves } from '../measure/keys.js';
import type { Model } from '../motion/model.js';
import { isGenericName, readClipName } from '../profile/clip-name.js';

/** Every name by which a glob knows a clip of the file: its own, and the one that its file gives it. */
export function clipNamesIn({ character }: OpenFile, clips = character.model.clips): string[] {
  return clips.flatMap((clip) => [readClipName(character, clip).text, clip.name]);
}

/** The first glob that matches none of the names, with the nearest of them. One that excludes need match nothing. */
export function unmatchedGlob(globs: string[], names: string[]): { glob: string; hint: string } | undefined {
  const glob = globs.find((own) => !own.startsWith('!') && !names.some((name) => matchesName(own, name)));
  return glob === undefined ? undefined : { glob, hint: nameHint(glob, names, 'Give files that hold animation.') };
}

/** Refuses a glob that matches no clip, since a slip of the pen would else cost one without a word. */
export function requireMatches(globs: string[] | undefined, names: string[], flag = '--keep'): void {
  const unmatched = globs && unmatchedGlob(globs, names);
  if (unmatched) throw new MotionQcError('USAGE', `${flag} "${unmatched.glob}" matches no clip.`, unmatched.hint);
}

/** `purpose` completes "There is no clip". */
export function noClip(purpose: string, keep?: string[]): MotionQcError {
  const hint = keep ? 'Check --keep against "motionqc inspect".' : 'Give files that hold animation.';
  return new MotionQcError('NO_FILES', `There is no clip ${purpose}.`, hint);
}

export const clipMoves = ({ tracks, otherTracks }: Clip): boolean => [...tracks, ...otherTracks].some(trackMoves);

const anyMoves = lazy(({ clips }: Model): boolean => clips.some(clipMoves));

/** Exporters leave an unnamed take in which nothing moves beside the real one. A pose has a name. */
export function isEmptyTake(model: Model, clip: Clip): boolean {
  return isGenericName(clip.name) && !clipMoves(clip) && anyMoves(model);
}
