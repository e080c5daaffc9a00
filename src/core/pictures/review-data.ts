import type { Framing, SkeletonView } from './plan.js';

// What the HTML report holds beside report.json. Each piece is a block of its own, parsed only when it is shown.

export interface Plot {
  title: string;
  unit: string;
  frames: number[];
  /** Null leaves a gap. */
  lines: { label: string; values: (number | null)[] }[];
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

/** The id of a clip's block. `file` is a short hash of its path. */
export function blockId(kind: 'review' | 'sheet' | 'thumbnail', file: string, clip: number): string {
  return `${kind}-${file}-${clip}`;
}

/** A short, stable name for a path, the same in Node and in the browser. FNV-1a, twice. */
export function pathKey(path: string): string {
  const hash = (seed: number): string =>
    (
      [...path].reduce((value, character) => Math.imul(value ^ (character.codePointAt(0) ?? 0), 16777619), seed) >>> 0
    ).toString(36);
  return hash(2166136261) + hash(84696351);
}
