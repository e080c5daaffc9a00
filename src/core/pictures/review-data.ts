import type { FileReport } from '../gate/report.js';
import type { Framing, SkeletonView } from './plan.js';

// What the HTML report holds beside report.json. Each piece is a block of its own, parsed only when it is shown.

export interface Plot {
  title: string;
  /** The rule that limits it. */
  rule?: string;
  unit: string;
  frames: number[];
  /** Null leaves a gap. */
  lines: { label: string; values: (number | null)[] }[];
  /** Negative for a depth under the floor. */
  limit?: number;
}

export interface ClipReview {
  skeleton: SkeletonView;
  framing: Framing;
  /** The glTF node of each joint that a finding names. */
  nodes: [joint: string, node: number][];
  plots: Plot[];
  /** The id of the block that holds the model. */
  model?: string;
}

/** Another version of a clip, to draw as a ghost over it. */
export interface Ghost {
  /** The id of the block that holds that version's model, and the clip's place in it. */
  model?: string;
  clip: number;
  skeleton: SkeletonView;
  /** How far apart the two are. */
  plot: Plot;
}

/** What diff.html plays for one clip: the later version, or the earlier one of a clip that was removed. */
export interface DiffReview extends ClipReview {
  /** Its place in its model. */
  clip: number;
  ghost?: Ghost;
  /** The node that moved furthest. */
  marked?: number;
}

/** The id of a clip's block. `file` is a short hash of its path. */
export function blockId(kind: 'review' | 'ghost' | 'sheet' | 'thumbnail', file: string, clip: number): string {
  return `${kind}-${file}-${clip}`;
}

/** All in a file's report that may have a before and after picture. */
export function picturedIn({ changes, findings, clips }: FileReport): { sheet?: string }[] {
  const changed = changes ? [...changes.clips, ...(changes.surface ? [changes.surface] : [])] : [];
  return [...changed, ...findings, ...clips.flatMap((clip) => clip.findings)];
}

/** The id of the block that holds such a picture. It goes by the picture's name, since `merge` may change its folder. */
export function changeBlockId(file: string, sheet: string): string {
  return blockId('sheet', pathKey(`${file}/${sheet.split('/').at(-1)}`), 0);
}

/** The id of a model's block, from the SHA-256 of its content in hex, so that copies of a model are held once. */
export function modelBlockId(hash: string): string {
  return `model-${hash.slice(0, 16)}`;
}

/** A short, stable name for a path, the same in Node and in the browser. FNV-1a, twice. */
export function pathKey(path: string): string {
  const hash = (seed: number): string =>
    (
      [...path].reduce((value, character) => Math.imul(value ^ (character.codePointAt(0) ?? 0), 16777619), seed) >>> 0
    ).toString(36);
  return hash(2166136261) + hash(84696351);
}
