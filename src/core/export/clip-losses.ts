import { listed } from '../base/text.js';
import { type Clip, isPointer } from '../formats/clip.js';
import { type Notes, notesIn } from '../formats/notes.js';
import { type Remarks, warnOfLoss } from './draft.js';

/** Of motionqc's own notes on a clip, those that a game would miss. */
const FOR_GAMES = ['events', 'footsteps'] as const;

function extrasOf({ attached }: Clip): string[] {
  const { motionqc, ...own } = Object(attached?.extras);
  const notes: Notes = Object(motionqc);
  const fields = [...Object.keys(own), ...Object.keys(attached?.extensions ?? {})];
  return [...FOR_GAMES.filter((field) => notes[field]?.length), ...fields];
}

/** Names what glTF keeps with a clip, and neither FBX nor BVH does. */
export function nameClipLosses(remarks: Remarks, format: string, clips: Clip[]): void {
  const holding = (has: (clip: Clip) => unknown): string[] => clips.filter(has).map(({ name }) => name);
  const pointing = holding(({ otherTracks }) => otherTracks.some(isPointer));
  warnOfLoss(remarks, format, 'the tracks of materials, lights and other properties', pointing);
  const outside = holding(({ otherTracks }) => !otherTracks.every(isPointer));
  warnOfLoss(remarks, format, 'the tracks of nodes outside the scene', outside);
  warnOfLoss(remarks, format, 'the extras of clips', clips.flatMap(extrasOf));
  const loops = holding(({ attached }) => notesIn(attached?.extras).loop);
  if (loops.length > 0) remarks.notes.push(`${format} has no loop flag; set it in the engine for ${listed(loops)}`);
}
