/** `error` blocks; `warning` and `info` do not. */
export type Severity = 'error' | 'warning' | 'info';

/** What a rule reports. The gate adds the rule's id and the time. */
export interface RuleFinding {
  severity: Severity;
  /** The facts: which joint, how much, against what limit. */
  message: string;
  /** What to do about it. */
  hint: string;
  /** The worst frame, counted from 0. */
  frame?: number;
  joint?: string;
  value?: number;
  limit?: number;
  unit?: string;
  /** Every run of frames that shows the fault, first and last inclusive. */
  ranges?: [number, number][];
  /** Tells apart the findings of a rule that reports several kinds of thing. */
  code?: string;
  /** Whether `motionqc fix` has a repair for it. */
  fixable?: boolean;
  /** The mesh at fault. */
  mesh?: string;
  /** Where on that frame, in world space. The contact sheet marks it. */
  position?: [x: number, y: number, z: number];
  /** Ids of the rules whose findings in this clip, or for a file's finding in all its clips, are symptoms of this one. */
  explains?: string[];
  /** It is about the file more than the clip, and is reported once for all the clips that give it with this `code`. */
  wholeFile?: boolean;
}

/** A rule could not run, and why. It is listed as skipped, never as passed. */
export interface Skip {
  skipped: string;
  /** The rule has no bearing on this clip or file, so nothing is left unseen. */
  inapplicable?: boolean;
}

export const SEVERITY_RANK: Record<Severity, number> = { error: 2, warning: 1, info: 0 };

/** The most severe first. */
export const bySeverity = (a: { severity: Severity }, b: { severity: Severity }): number =>
  SEVERITY_RANK[b.severity] - SEVERITY_RANK[a.severity];
