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
}

/** A rule could not run, and why. It is listed as skipped, never as passed. */
export interface Skip {
  skipped: string;
}

export const SEVERITY_RANK: Record<Severity, number> = { error: 2, warning: 1, info: 0 };

export function blocksIf(condition: unknown): Severity {
  return condition ? 'error' : 'warning';
}
