import { groupBy } from '../base/group.js';
import type { Layer } from '../config/config.js';
import type { Mask } from '../rig/mask.js';
import type { ClipUse } from '../states/state-set.js';
import { layerOf } from './project-files.js';

// How much of each clip the game shows, as settings for the clip in its file.

/** One state's playing of one clip. */
export interface Showing {
  use: ClipUse;
  /** Of its layer. */
  mask?: Mask;
  /** The state is always left by the end of its first pass. */
  isLeftInTime: boolean;
}

/** A clip is masked if every layer that plays it is, and a loop that no state lets wrap is played once. */
export function showingLayers(showings: Showing[]): Layer[] {
  const byClip = groupBy(
    showings.filter(({ use }) => use.file),
    ({ use }) => `${use.file}\n${use.clip}`,
  );
  return [...byClip.values()].flatMap((all) => {
    const [{ use }] = all;
    const settings: Partial<Layer> = {
      ...(all.every(({ mask }) => mask) && { masks: [...new Set(all.flatMap(({ mask }) => mask ?? []))] }),
      ...(all.every(({ isLeftInTime }) => isLeftInTime) && { playsOnce: true }),
    };
    return Object.keys(settings).length > 0 ? layerOf(use.file as string, settings, use.clip) : [];
  });
}
