import type { FileReport } from '../../gate/report.js';

// What a page asks of `fix`. The pages load this, so it imports none of the engine.

export interface RepairJob {
  path: string;
  /** As `fix --only`: the rule whose findings are to be mended. Default: all that `fix` mends. */
  rule?: string;
  /** Of the copy, which chooses its format. Default: the first of `endingsFor`. */
  ending?: string;
}

/** What a repaired copy can end in. The first is the file's own kind. BVH holds one clip, and no mesh. */
export function endingsFor({ path, clips }: Pick<FileReport, 'path' | 'clips'>): string[] {
  const own = /\.(vrma?|fbx|bvh)$/i.exec(path)?.[0].toLowerCase() ?? '.glb';
  return [...new Set([own, '.glb', '.fbx', ...(clips.length === 1 ? ['.bvh'] : [])])];
}

/** The name of a repaired copy, beside the file. `copy` counts from 1. */
export function repairedName(path: string, ending: string, copy = 1): string {
  return `${path.replace(/(\.fixed(-\d+)?)?\.[^./]*$/, '')}.fixed${copy > 1 ? `-${copy}` : ''}${ending}`;
}

/** Where a clip is in another version of its file, or -1. A format may leave a clip out, or name it after the file. */
export function placeIn(other: { name: string }[], clips: { name: string }[], at: number): number {
  return other.length === clips.length ? at : other.findIndex(({ name }) => name === clips[at].name);
}
