import type { Layer } from '../../config/config.js';
import type { ClipUse, StateSet } from '../../states/state-set.js';
import { layerOf } from '../project-files.js';
import { type Showing, showingLayers } from '../showings.js';

// How much of each clip the game shows, as settings for the clip in its file.

/** A clip that a player holds under a name. */
export interface Holding {
  name: string;
  file: string;
  clip: string;
  /** Whether all that the player is asked for is known. */
  isAccounted: boolean;
}

/** The chance is kept under a half, so that a large fault still warns: a script may put the name together. */
const UNASKED = { evidence: 'no state plays it, and no script names it', confidence: 0.4 };

/** The base that a layer lies over is only held still there, and is shown where it is itself played. */
const showingsOf = (use: ClipUse, mask = use.over?.mask): Showing[] => [
  { use, mask, isLeftInTime: false },
  ...(use.under ?? []).flatMap((layer) => showingsOf(layer.top, layer.mask)),
];

export function shownLayers(sets: StateSet[], holdings: Holding[], scriptsSay: (text: string) => boolean): Layer[] {
  const showings = sets.flatMap(({ states }) =>
    states.flatMap(({ members }) => members.flatMap((use) => showingsOf(use))),
  );
  const keyOf = ({ file, clip }: Pick<ClipUse, 'file' | 'clip'>): string => `${file}\n${clip}`;
  // A script may add the number itself.
  const isNamed = (name: string): boolean =>
    ['"', "'", '/'].some((before) => scriptsSay(before + name.replace(/.*\/|[\d _]+$/g, '')));
  const mayPlay = holdings.filter(({ name, isAccounted }) => !isAccounted || isNamed(name));
  const played = new Set([...showings.map(({ use }) => use), ...mayPlay].map(keyOf));
  const spare = new Map(holdings.filter((own) => !played.has(keyOf(own))).map((own) => [keyOf(own), own]));
  return [
    ...showingLayers(showings),
    ...[...spare.values()].map(({ file, clip }) => layerOf(file, { unplayed: UNASKED }, clip)),
  ];
}
